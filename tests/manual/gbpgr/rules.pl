% The networks pass on their rows, which are logits.
:- dataset(x, rows(Row, member(Row, [[2, 0, 0, 0, 0.5, 0], [0, 1, 0.5, -1, 0.5, 0]]))).
:- network(a, layers([slice(0, 1)])).
:- network(b, layers([slice(1, 3)])).
:- network(c, layers([slice(4, 2)])).
:- concepts(a, [p/1]).
:- concepts(b, one([cat/1, dog/1, fox/1])).
:- concepts(c, one([near/2, far/2]), [over(pair)]).
pair(x(0), x(1)).
weight(3) :: p(X), near(X, Y) ==> dog(Y) ; fox(Y).
