# The command of a job on this machine: lifelong_job FOLDER LOG THREADS.
#
# It asks the run that listens in FOLDER to do the job in a warm process, and waits for the outcome.
# This takes the shell a few milliseconds, where even a bare Python takes fifteen.
lifelong_job() {
    reply="$1/$$"
    mkfifo "$reply" || return
    # Opening a pipe waits for its other end, so each is first opened for both reading and writing.
    exec 3<>"$reply" 4<>"$1/requests" 5>"$1/requests" 4<&-
    printf '%s %s %s\n' $$ "$3" "$2" >&5 || return
    # When the job ends, the run removes the pipe of the reply or renames it, and then writes to it.
    # Until then an empty request is sent each second, which fails if the run has been killed.
    while [ -p "$reply" ]; do
        read -r -t 1 <&3 || echo >&5 || return
    done
    [ -p "$reply.succeeded" ]
}
