# The command of a job on this machine: lifelong_job RUN FOLDER LOG THREADS.
#
# It asks the process RUN, which listens in FOLDER, to do the job in a warm process, and waits for
# the outcome. This takes the shell a few milliseconds, where even a bare Python takes fifteen.
lifelong_job() {
    reply="$2/$$"
    mkfifo "$reply" || return
    # A pipe that is opened for both reading and writing never blocks, even if the run is gone.
    exec 3<>"$reply" >/dev/null 2>&1
    printf '%s %s %s\n' $$ "$4" "$3" 1<>"$2/requests"
    # When the job ends, the run removes the pipe or renames it, and then writes to it.
    while [ -p "$reply" ]; do
        read -r -t 1 <&3 || kill -0 "$1" || return
    done
    [ -p "$reply.succeeded" ]
}
