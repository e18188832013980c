% The program of version1.safetensors, a model file of format version 1 that every release must open.

:- network(net, layers([linear(3), batch_norm, relu, linear(2)])).

nn(net, [X], Side, [left, right]) :: side(X, Side).
t(_)::size(s); t(_)::size(m); t(_)::size(l).
t(0.5, X)::likes(X).

learned(size(s), 0.50000000).
learned(likes(a), 1.00000000).
learned(likes(b), 0.50000000).
learned(side([0,1],left), 0.46800533).
