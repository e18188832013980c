#!/usr/bin/env bash
# mpirun.sh RANKS COMMAND... keeps to shared memory and the loopback, and works as root and with fewer cores than ranks.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 OMPI_MCA_mpi_yield_when_idle=1
launch=(mpirun --oversubscribe --bind-to none -n "$@")

if [[ $(mpirun --version) == *") 4."* ]]; then
    export OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
    export OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_plm=isolated
    exec "${launch[@]}"
fi

# Later launchers take the loopback only where there is nothing else, so they get a network of their own.
export OMPI_MCA_btl=self,sm OMPI_MCA_smsc=^cma PRTE_MCA_plm_ssh_agent=false
PATH=$PATH:/usr/sbin:/sbin
# shellcheck disable=SC2016
exec unshare --map-root-user --net bash -c 'ip link set lo up && exec "$@"' - "${launch[@]}"
