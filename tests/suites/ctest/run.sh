echo "$1" >> "$LOG"
case " $FAIL " in *" $1 "*) exit 1 ;; esac
