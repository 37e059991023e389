add_test(NAME nested COMMAND ${RUN} other)
add_test(NAME [==[table[[0]] ${HOME} $x]==] COMMAND ${RUN} first)
