t(_)::burglary.
t(_)::earthquake.
alarm :- burglary ; earthquake.
