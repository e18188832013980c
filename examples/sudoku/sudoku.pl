% A network that has seen twelve digits misreads Sudoku boards. Abduction repairs them, and the boards then teach it.
%
%     hunch query sudoku.pl run

:- consult('../../kb/sudoku').

:- dataset(img, idx('../addition/data/images-idx3-ubyte.gz')).
:- dataset(lab, idx('../addition/data/labels-idx1-ubyte.gz')).
:- network(cell_net, lenet(4)).

run :-
    set_random(seed(1)),
    boards(0, 3999, 300, Unlabelled),
    boards(4000, 4999, 100, Tests),
    train(cell(X, D), ( between(1, 4, D), limit(3, picture(0, 3999, D, X)) ), [epochs(30), progress(false)]),
    report('After 12 labelled digits', Tests),
    show_a_repair(Tests),
    train(solved(Pictures, _), member(Pictures-_, Unlabelled), [batch(8), progress(false)]),
    report('After 300 unlabelled boards', Tests).

report(When, Boards) :-
    accuracy(maplist(cell, Pictures, Digits), Digits, member(Pictures-Digits, Boards), Read),
    accuracy(abduce(solved(Pictures, Digits), _, _), Digits, member(Pictures-Digits, Boards), Repaired),
    format('~w: ~2f of the boards are read right, and ~2f once repaired.~n', [When, Read, Repaired]).

show_a_repair(Boards) :-
    member(Pictures-_, Boards),
    maplist(cell, Pictures, Read),
    once(abduce(solved(Pictures, Repaired), _, _)),
    Read \== Repaired,
    !,
    format('~n   read       repaired~n'),
    forall(between(0, 3, Row), ( print_row(Row, Read), print_row(Row, Repaired), nl )),
    nl.

print_row(Row, Digits) :-
    findall(Digit, ( nth0(Index, Digits, Digit), Index // 4 =:= Row ), Cells),
    format('  ~w ~w ~w ~w   ', Cells).

picture(Low, High, Digit, img(I)) :-
    between(Low, High, I),
    value(lab(I), Digit).

boards(Low, High, Count, Boards) :-
    findall(Digits, ( board(Digits), label(Digits) ), Solutions),
    findall(Rows, ( between(1, 4, Digit), findall(Row, picture(Low, High, Digit, Row), Rows) ), ByDigit),
    findall(Pictures-Digits,
            ( between(1, Count, _),
              random_member(Digits, Solutions),
              once(( repeat, maplist(random_picture(ByDigit), Digits, Pictures), is_set(Pictures) ))
            ),
            Boards).

random_picture(ByDigit, Digit, Picture) :-
    nth1(Digit, ByDigit, Rows),
    random_member(Picture, Rows).
