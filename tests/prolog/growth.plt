:- use_module(library(hunch)).
:- use_module(library(hunch/queries), [query_results/2]).
:- use_module(support).

:- meta_predicate with_lines(1, -, 0), inferences(0, -), grows_linearly(2, +).

% Runs Goal on the program that has a line for each `Format-Arguments` of Line.
with_lines(Line, Module, Goal) :-
    with_output_to(string(Text), forall(call(Line, Format-Arguments), ( format(Format, Arguments), nl ))),
    with_program(Text, Module, Goal).

inferences(Goal, Count) :-
    statistics(inferences, Before),
    once(Goal),
    statistics(inferences, After),
    Count is After - Before.

% Work gives the inferences for a size. The first call takes what is done only once.
grows_linearly(Work, Size) :-
    Larger is 8 * Size,
    maplist(Work, [Size, Size, Larger], [_, Few, Many]),
    assertion(Many < 11 * Few).

chain(Length, "0.9::link(~d, ~d)."-[From, To]) :- between(1, Length, To), From is To - 1.
chain(Length, "reach(~d). reach(X) :- link(X, Y), reach(Y)."-[Length]).

explaining(Length, Count) :-
    with_lines(chain(Length), M, inferences(why(M:reach(0), _), Count)).

dictionary(_, ":- ground_kb(word/1). :- network(net, scores(probabilities)).
               nn(net, [X], L, [0, 1]) :: bit(X, L).
               spelled(Xs, Word) :- maplist(bit, Xs, Word), word(Word)."-[]).
dictionary(Size, "word(~q)."-[Word]) :- between(1, Size, Number), bits(Number, Word).

bits(Number, Bits) :-
    findall(Bit, ( between(0, 11, Place), Bit is getbit(Number, Place) ), Bits).

replace_and_find(M, Old, New) :-
    maplist(bits, [Old, New], [Gone, Word]),
    retract(M:word(Gone)),
    assertz(M:word(Word)),
    \+ distance(M:word, Gone, _, 0),
    distance(M:word, Word, Word, 0),
    findall(Scores, ( nth1(Place, Word, Bit), Low is Place / 64.0, High is 1 - Low, nth0(Bit, [[High, Low], [Low, High]], Scores) ),
            Inputs),
    once(prob(M:spelled(Inputs, Read), _)),
    Read == Word.

editing(Size, Count) :-
    with_lines(dictionary(Size), M,
               inferences(forall(( between(1, Size, Old), New is Old + Size ), replace_and_find(M, Old, New)), Count)).

clinic(Patients, "patient(P) :- between(1, ~d, P).
                  0.1::ill(P) :- patient(P).
                  0.9::positive(P) :- ill(P).
                  0.05::positive(P) :- patient(P).
                  evidence(positive(P), Truth) :- patient(P), ( P mod 2 =:= 0 -> Truth = true ; Truth = false )."-[Patients]).

selling(Size, Count) :-
    with_program("sell(Item) :- assertz((0.25::sold(Item))).", M,
                 inferences(forall(between(1, Size, Item), ( M:sell(Item), prob(M:sold(Item), 0.25) )), Count)).

:- begin_tests(growth).

test(a_table_that_grows_between_questions) :-
    grows_linearly(selling, 100).

test(a_table_that_gains_a_rule) :-
    with_program(":- dynamic sold/1. :- forall(between(1, 20, Item), assertz((0.25::sold(Item)))).", M,
                 ( prob(M:sold(0), Before), assertz(M:( sold(0) :- sold(1), !, sold(2) )), prob(M:sold(0), After) )),
    assertion(Before-After == 0.0-0.0625).

test(a_long_proof) :-
    grows_linearly(explaining, 40).

test(a_dictionary_that_changes_between_questions) :-
    grows_linearly(editing, 50).

test(each_answer_meets_only_its_own_evidence) :-
    with_flag(hunch_circuit_limit, 100_000, with_lines(clinic(400), M, findall(P-Share, prob(M:ill(P), Share), Shares))),
    Positive is 0.1 * (1 - 0.1 * 0.95) / (0.1 * (1 - 0.1 * 0.95) + 0.9 * 0.05),
    Negative is 0.1 * 0.1 / (0.1 * 0.1 + 0.9),
    findall(P-Share, ( between(1, 400, P), ( P mod 2 =:= 0 -> Share = Positive ; Share = Negative ) ), Expected),
    same_distribution(Shares, Expected).

test(observations_with_two_proofs_each) :-
    with_flag(hunch_grounding_limit, 100_000,
              with_program("0.5::wet(_). 0.5::wet(_). evidence(wet(Day)) :- between(1, 40, Day).", M, prob(M:wet(0), P))),
    assertion(near(P, 0.75)).

test(a_table_of_facts_is_not_translated) :-
    with_lines(chain(2000), M, ( inferences(prob(M:link(7, _), P), Count) )),
    assertion(near(P, 0.9)),
    assertion(Count < 10 * 2000).

test(queries_on_rows_share_their_plan) :-
    with_program(":- dataset(row, rows([P, Q], ( between(1, 200, I), P is I / 256, Q is 1 - P ))).
                  :- network(net, scores(probabilities)).
                  nn(net, [X], L, [0, 1]) :: bit(X, L).
                  query(bit(row(I), _)) :- between(0, 199, I).", M,
                 with_flag(hunch_circuit_limit, 50, query_results(M, Results))),
    findall(bit(row(I), Bit)-P, ( between(0, 199, I), Zero is (I + 1) / 256, One is 1 - Zero, member(Bit-P, [0-Zero, 1-One]) ), Expected),
    maplist([Atom-P, Atom-Q]>>( abs(P - Q) < 1.0e-6 ), Results, Expected).

:- end_tests(growth).
