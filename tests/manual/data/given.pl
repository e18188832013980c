:- network(net, layers([avg_pool(32), linear(2)])).
nn(net, [X], S, [cat, dog]) :: species(X, S).
