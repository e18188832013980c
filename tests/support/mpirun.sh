#!/usr/bin/env bash
# mpirun.sh RANKS COMMAND... keeps to this machine, and works as root and with fewer cores than ranks.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
export OMPI_MCA_oob_tcp_if_include=lo PRTE_MCA_oob_tcp_if_include=lo PRTE_MCA_prte_if_include=lo
export OMPI_MCA_plm_rsh_agent=false PRTE_MCA_plm_ssh_agent=false OMPI_MCA_mpi_yield_when_idle=1
exec mpirun --oversubscribe --bind-to none -n "$@"
