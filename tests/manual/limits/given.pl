0.5::edge(a, b).
0.5::edge(b, z).
path(X, Z) :- edge(X, Z) ; edge(X, Y), path(Y, Z).
