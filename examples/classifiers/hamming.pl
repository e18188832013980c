% Hamming codewords whose bits are points in a plane. The host gives the points and the classifiers.

:- use_module(library(hunch)).
:- ensure_loaded('../../kb/abduction').

:- ground_kb(code/1).
:- forall(( maplist(between(0, 1), [A, B, C, D]), P is A xor B xor D, Q is A xor C xor D, R is B xor C xor D ),
          assertz(code([P, Q, A, R, B, C, D]))).

% Each position has a model of its own.
nn(model1, [X], B, [0,1]) :: bit(1, X, B).
nn(model2, [X], B, [0,1]) :: bit(2, X, B).
nn(model3, [X], B, [0,1]) :: bit(3, X, B).
nn(model4, [X], B, [0,1]) :: bit(4, X, B).
nn(model5, [X], B, [0,1]) :: bit(5, X, B).
nn(model6, [X], B, [0,1]) :: bit(6, X, B).
nn(model7, [X], B, [0,1]) :: bit(7, X, B).

spells(Xs, Word) :- maplist(bit, [1,2,3,4,5,6,7], Xs, Word).
valid(Xs) :- spells(Xs, Word), code(Word).

% Even rows show a 0, and odd ones a 1.
point(N, Position, Bit, point(Row)) :- Row is 2 * (7 * N + Position - 1) + Bit.

unlabelled(Xs) :-
    findall(Word, code(Word), Words),
    between(0, 399, N), Index is N mod 16, nth0(Index, Words, Word),
    maplist(point(N), [1,2,3,4,5,6,7], Word, Xs).

held_out(Position, X, Bit) :- between(1, 7, Position), between(400, 499, N), member(Bit, [0,1]), point(N, Position, Bit, X).
