0.02::burglary.
0.01::earthquake.
0.95::alarm :- burglary.
0.3::alarm :- earthquake.
neighbour(ada).
neighbour(ben).
0.8::calls(X) :- neighbour(X), alarm.
evidence(calls(ada)).
query(burglary).
query(calls(ben)).
