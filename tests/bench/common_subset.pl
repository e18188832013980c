% Random programs in the language that hunch and ProbLog share.

write_programs(Folder, Count) :-
    forall(between(1, Count, Seed),
           ( set_random(seed(Seed)),
             format(atom(File), '~w/random-~d.pl', [Folder, Seed]),
             setup_call_cleanup(open(File, write, Out), ( with_output_to(string(Text), write_program), write(Out, Text) ), close(Out))
           )).

write_program :-
    format('d(0). d(1). d(2).~nw(0, 2). w(1, 4). w(2, 5).~n'),
    line('~w::p0(X) :- d(X).', [probability]),
    forall(between(1, 4, _), line('~w::e(~w, ~w).', [probability, value, value])),
    forall(( between(1, 3, Level), random_between(2, 4, Clauses), between(1, Clauses, Number) ), rule(Level, Number)),
    ( maybe -> line('evidence(p~w(~w), ~w).', [below(3), value, one_of([true, false])]) ; true ),
    line('query(p3(_)).~nquery(p2(X)) :- d(X), X > ~w.', [value]).

% A level's first rule is no recursion and has no negated head, so the predicate is always defined.
rule(Level, Number) :-
    Own = one_of([Level]),
    Lower = below(Level),
    Rules = [ 'p~w(X) :- p~w(X), \\+ p~w(~w).'-[Own, Lower, Lower, value],
              '~w::p~w(X) :- p~w(Y), e(Y, X).'-[probability, Own, Lower],
              '~w::p~w(X) <- d(X), not p~w(X).'-[probability, Own, Lower],
              'P::p~w(X) :- w(X, W), P is 1 / W, p~w(X).'-[Own, Lower],
              '0.25::p~w(0); 0.5::p~w(X) :- p~w(X).'-[Own, Own, Lower],
              'p~w(X) :- d(X), ( p~w(X) ; e(X, _) ), X \\= ~w.'-[Own, Lower, value],
              'p~w(X) :- findall(Y, e(Y, _), Ys), length(Ys, N), X is N mod 3.'-[Own]
            ],
    Later = [ 'p~w(X) :- e(X, Y), p~w(Y).'-[Own, Own],
              '~w::p~w(X) :- p~w(Y), p~w(Z), X is (Y + Z) mod 3.'-[probability, Own, Own, Own],
              '~w::\\+p~w(X) :- p~w(X).'-[probability, Own, Lower]
            ],
    ( Number == 1 -> Options = Rules ; append(Rules, Later, Options) ),
    random_member(Format-Fillers, Options),
    line(Format, Fillers).

line(Format, Fillers) :-
    maplist(call, Fillers, Arguments),
    format(Format, Arguments),
    nl.

probability(P) :- random_member(P, [0.1, 0.3, 0.5, 0.8]).
value(V) :- random_between(0, 2, V).
below(Limit, Level) :- Level is random(Limit).
one_of(List, Element) :- random_member(Element, List).
