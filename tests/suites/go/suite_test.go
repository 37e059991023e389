package suite

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// The line is left open, so that it runs into the first name of `go test -list`.
func TestMain(m *testing.M) {
	fmt.Print("starting the database... ")
	os.Exit(m.Run())
}

func run(t *testing.T, key string) {
	log, err := os.OpenFile(os.Getenv("LOG"), os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	fmt.Fprintln(log, key)
	if strings.Contains(os.Getenv("FAIL"), key) {
		t.Fail()
	}
}

func TestAuth(t *testing.T)    { run(t, "first") }
func TestAuthToo(t *testing.T) { run(t, "other") }
func TestGröße(t *testing.T)   { run(t, "second") }
