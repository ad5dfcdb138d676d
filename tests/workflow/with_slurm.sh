#!/usr/bin/env bash
# unshare --net tests/workflow/with_slurm.sh COMMAND...
# Runs COMMAND beside a real one-node SLURM on loopback, and lists its jobs in ./slurm_jobs.txt.
set -euo pipefail
if [[ $(ip -oneline link show up | wc -l) != 0 ]]; then
    echo "Start this in a new network namespace, with unshare --net." >&2
    exit 1
fi
ip link set lo up
ip address add 127.0.0.2/8 dev lo # address look-up fails with 127.0.0.1 alone

home=$(mktemp -d /tmp/slurm.XXXXXX) # a socket's path must be short
chmod 755 "$home"
mkdir "$home"/{state,spool,bin}
daemons=()
stop() {
    scancel --me || true
    kill "${daemons[@]}" || true
    wait
    rm -rf "$home"
}
trap stop EXIT

node=$(hostname -s)
export SLURM_CONF=$home/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$node(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthInfo=socket=$home/munge.socket
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
AccountingStorageType=accounting_storage/none
JobCompType=jobcomp/filetxt
JobCompLoc=$PWD/slurm_jobs.txt
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=$node NodeAddr=127.0.0.1 CPUs=4 RealMemory=8000
PartitionName=debug Nodes=$node Default=YES
CONF

# Snakemake's plugin unsets SLURM_CONF before it calls srun.
printf '#!/bin/sh\nSLURM_CONF=%s exec %s "$@"\n' "$SLURM_CONF" "$(command -v srun)" >"$home/bin/srun"
chmod +x "$home/bin/srun"
export PATH=$home/bin:$PATH:/usr/sbin

await() {
    for _ in $(seq 300); do
        eval "$1" && return
        sleep 0.2
    done
    cat "$home"/*.log >&2
    return 1
}

mungekey --create --keyfile "$home/munge.key"
munged --foreground --force --key-file "$home/munge.key" --socket "$home/munge.socket" \
    --pid-file "$home/munged.pid" --seed-file "$home/munged.seed" 2>"$home/munged.log" &
daemons+=($!)
await '[[ -S $home/munge.socket ]]'
for daemon in slurmctld slurmd; do
    "$daemon" -D >"$home/$daemon.log" 2>&1 &
    daemons+=($!)
done
await '[[ $(sinfo --noheader --format %T 2>/dev/null) == idle ]]'

"$@"
