% Random first-order programs, against an oracle that enumerates the worlds and counts true groundings in each.

:- use_module(support).
:- use_module(library(hunch)).

person(a).
person(b).
person(c).

friend(a, b).
friend(b, b).
friend(c, a).

likes(X, Y) :- friend(Y, X).
before(X, Y) :- X @< Y.

base("
    :- unknown([p(person), r, team(one(person))]).
    person(a). person(b). person(c).
    friend(a, b). friend(b, b). friend(c, a).
    likes(X, Y) :- friend(Y, X).
    before(X, Y) :- X @< Y.
    0.3::coin(a) ; 0.6::coin(b).
    lucky(X) :- coin(X) ; friend(X, Y), p(Y), r.
").

world(World, Prior) :-
    member(Coin-Prior, [[coin(a)]-0.3, [coin(b)]-0.6, []-0.1]),
    person(Team),
    foldl([Atom, Old, New]>>( New = Old ; New = [Atom|Old] ), [p(a), p(b), p(c), r], [team(Team)|Coin], World).

holds(W, Formula) :- once(true_in(Formula, W)).

true_in((A, B), W) :- !, holds(W, A), holds(W, B).
true_in((A ; B), W) :- !, ( holds(W, A) ; holds(W, B) ).
true_in(\+ A, W) :- !, \+ holds(W, A).
true_in((A ==> B), W) :- !, ( holds(W, A) -> holds(W, B) ; true ).
true_in((A <=> B), W) :- !, ( holds(W, A) -> holds(W, B) ; \+ holds(W, B) ).
true_in(exists(X, A), W) :- !, \+ \+ ( person(X), holds(W, A) ).
true_in(lucky(X), W) :- !, ( holds(W, coin(X)) ; friend(X, Y), holds(W, (p(Y), r)) ).
true_in(Atom, W) :- memberchk(Atom, [p(_), r, team(_), coin(_)]), !, memberchk(Atom, W).
true_in(Goal, _) :- call(Goal).

formula(0, Terms, Atom) :-
    !,
    random_member(X, Terms),
    random_member(Y, Terms),
    random_member(Atom, [p(X), p(X), p(Y), r, team(X), team(Y), coin(X), lucky(X), friend(X, Y), likes(X, Y),
                         before(X, Y), X = Y, X \= Y]).
formula(Depth, Terms, Formula) :-
    Less is Depth - 1,
    random_between(0, Less, Other),
    formula(Less, Terms, A),
    formula(Other, Terms, B),
    formula(Less, [Z, Z|Terms], C),
    random_member(Formula, [(A, B), (A ; B), (A ==> B), (A <=> B), \+ A, exists(Z, (person(Z), C))]).

rule(rule(Annotation, Free, Formula)) :-
    random_between(0, 3, Depth),
    formula(Depth, [X, Y, X, Y, a, c], Body),
    include(occurs_in(Body), [X, Y], Free),
    random_member(Annotation, [hard, weight(-2.0), weight(-0.7), weight(0.4), weight(1.3)]),
    ( ( Annotation == hard ; maybe ) -> Connective = (==>) ; Connective = (',') ),
    foldl(typed(Connective), Free, Body, Formula).

occurs_in(Term, Variable) :-
    sub_var(Variable, Term).

typed(Connective, Variable, Body, Formula) :-
    Formula =.. [Connective, person(Variable), Body].

rule_factor(World, rule(Annotation, Free, Formula), Before, After) :-
    (   Annotation = weight(Weight)
    ->  aggregate_all(count, ( maplist(person, Free), holds(World, Formula) ), Count),
        After is Before * exp(Weight * Count)
    ;   forall(maplist(person, Free), holds(World, Formula)),
        After = Before
    ).

program(Seed, Text, Worlds) :-
    set_random(seed(Seed)),
    random_between(1, 3, Count),
    length(Rules, Count),
    maplist(rule, Rules),
    random_member(Evidence, [[], [], [p(a)-true], [p(b)-false, team(c)-false], [lucky(a)-true], [coin(b)-false]]),
    base(Base),
    with_output_to(string(Text),
                   ( write(Base),
                     forall(member(rule(Annotation, _, Formula), Rules),
                            \+ \+ ( numbervars(Formula, 0, _, [singletons(true)]),
                                    format('~q :: (~q).~n', [Annotation, Formula]) )),
                     forall(member(Atom-Truth, Evidence), format('evidence(~q, ~q).~n', [Atom, Truth]))
                   )),
    findall(Weight-World,
            ( world(World, Prior),
              forall(member(Atom-Truth, Evidence), ( holds(World, Atom) -> Truth == true ; Truth == false )),
              foldl(rule_factor(World), Rules, Prior, Weight)
            ),
            Worlds).

expected(Worlds, Goal, Probability) :-
    aggregate_all(sum(Weight), member(Weight-_, Worlds), Total),
    aggregate_all(sum(Weight), ( member(Weight-World, Worlds), holds(World, Goal) ), Part),
    Probability is Part / Total.

agrees(Module, []) :-
    !,
    forall(member(Goal, [marginal(r, _), prob(r, _)]),
           assertion(catch(( Module:Goal, fail ), error(Formal, _),
                           memberchk(Formal, [impossible_evidence, markov(_, _)])))).
agrees(Module, Worlds) :-
    forall(member(Goal, [p(a), p(b), p(c), r, team(a), team(c), coin(b), lucky(c)]),
           ( expected(Worlds, Goal, Expected),
             marginal(Module:Goal, Marginal, [method(Method)]),
             assertion(Method-Goal = exact-_),
             assertion(near(Marginal, Expected))
           )),
    forall(member(Goal, [p(b), (team(a), \+ r), lucky(a)]),
           ( expected(Worlds, Goal, Expected), prob(Module:Goal, Exact), assertion(near(Exact, Expected)) )),
    expected(Worlds, p(c), Share),
    aggregate_all(sum(P), abduce(Module:p(c), _, P), Sum),
    assertion(near(Sum, Share)).

:- begin_tests(markov_worlds).

test(random_programs, forall(between(1, 120, Seed))) :-
    program(Seed, Text, Worlds),
    with_program(Text, Module, agrees(Module, Worlds)).

:- end_tests(markov_worlds).
