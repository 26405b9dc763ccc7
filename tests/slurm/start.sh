#!/usr/bin/env bash
# A one-node Slurm on loopback for the opt-in tests. As root, with Debian's slurm-wlm and munge installed:
#
#     eval "$(tests/slurm/start.sh)" && make test
#
# `scontrol shutdown` and `munged --stop --socket "$(dirname "$SLURM_CONF")/munge.socket"` stop it.
set -euo pipefail
state=$(mktemp -d)
chmod 755 "$state"
mkdir "$state/controller" "$state/node"
mungekey --create --keyfile "$state/munge.key"
munged --force --key-file "$state/munge.key" --socket "$state/munge.socket" \
  --pid-file "$state/munged.pid" --log-file "$state/munged.log" --seed-file "$state/munged.seed" >&2

export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$state/munge.socket,cred_expire=10
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
KillWait=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=localhost Default=YES State=UP
CONF
slurmctld >&2
slurmd -N localhost >&2
for _ in $(seq 30); do
  if [ "$(sinfo --noheader --format=%t)" = idle ]; then
    echo "export SLURM_CONF=$SLURM_CONF GOOD_ISSD_TEST_SLURM=1"
    exit 0
  fi
  sleep 1
done
echo "Slurm did not start: see the logs in $state" >&2
exit 1
