% Small enough for a hundred epochs.
:- dataset(img, rows(Row, member(Row, [[1, 0], [0, 1]]))).
:- network(digit_net, layers([linear(2)])).

nn(digit_net, [X], D, [0, 1]) :: digit(X, D).
addition(X, Y, Sum) :- digit(X, A), digit(Y, B), Sum is A + B.

training_pair(img(I), img(I), Sum) :- between(0, 1, I), Sum is 2 * I.
