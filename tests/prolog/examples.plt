:- use_module(library(hunch)).
:- use_module(support).

% A knowledge base of kb/, over an untrained network whose inputs are lists of numbers.
with_kb(File, Network, Outputs, Module, Goal) :-
    source_path(File, Path),
    format(string(Text), ":- include(~q). :- network(~q, layers([linear(~d)])).", [Path, Network, Outputs]),
    with_program(Text, Module, Goal).

inputs(Count, Inputs) :-
    findall([X, Y], ( between(1, Count, I), X is 9 * sin(I), Y is 9 * cos(3 * I) ), Inputs).

:- begin_tests(examples).

test(carries_agree_with_the_plain_rule) :-
    inputs(4, [A, B, C, D]),
    with_kb('kb/addition.pl', digit_net, 10, M,
            ( findall(Sum-P, prob(M:number_addition([A, B], [C, D], Sum), P), Plain),
              findall(Sum-P, ( prob(M:long_addition([B, A], [D, C], [U, T, H]), P), Sum is 100 * H + 10 * T + U ), Carried) )),
    assertion(same_distribution(Carried, Plain)).

test(deepproblog_inputs) :-
    in_scratch(( write_idx(rows, [2, 2], [9, 200, 150, 3]),
                 with_kb('kb/addition.pl', digit_net, 10, M,
                         ( M:dataset(train, idx(rows)),
                           prob(M:addition(tensor(train(0)), tensor(train(1)), 7), P),
                           prob(M:addition(train(0), train(1), 7), Q) ))
               )),
    assertion(near(P, Q)).

test(formulas_agree_with_arithmetic) :-
    inputs(3, [A, B, C]),
    with_kb('kb/formulas.pl', symbol_net, 14, M,
            ( findall(Value-P, prob(M:formula([A, B, C], Value), P), Found),
              findall(Value-P, ( prob(M:(symbol(A, X), symbol(B, Sign), symbol(C, Y)), P),
                                 memberchk(Sign-Operator, [(+)-(+), (-)-(-), (*)-(*), (/)-(rdiv)]),
                                 integer(X), integer(Y), Sign-Y \== (/)-0,
                                 Expression =.. [Operator, X, Y], Value is Expression ), Readings) )),
    findall(Value-P, aggregate(sum(Q), member(Value-Q, Readings), P), Expected),
    assertion(same_distribution(Found, Expected)).

test(there_are_288_sudoku_boards) :-
    inputs(16, Pictures),
    with_kb('kb/sudoku.pl', cell_net, 4, M, aggregate_all(count, abduce(M:solved(Pictures, _), _, _), Count)),
    assertion(Count == 288).

test(sudoku_boards_are_repaired) :-
    source_path('examples/sudoku/sudoku.pl', File),
    hunch([query, File, run], 0, Output, _),
    split_string(Output, " ", "", Words),
    findall(Share, ( member(Word, Words), string_length(Word, 4), number_string(Share, Word) ), [Read, Repaired, Later, _]),
    assertion(( Read < 0.5, Repaired > 0.9, Later > Read )).

:- end_tests(examples).
