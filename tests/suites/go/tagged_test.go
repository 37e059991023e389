//go:build integration

package suite

import "testing"

func TestTagged(t *testing.T) { run(t, "tagged") }
