% hunch's side of the addition benchmarks. It does what the drivers in peers/ do, and prints the same JSON.

:- use_module(library(http/json)).
:- consult('../../kb/addition').

:- network(digit_net, lenet(10)).

:- dynamic reached/2.

three_digits(X1, X2, X3, Y1, Y2, Y3, Sum) :-
    digit(X1, A), digit(X2, B), digit(X3, C), digit(Y1, D), digit(Y2, E), digit(Y3, F),
    Sum is 100 * A + 10 * B + C + 100 * D + 10 * E + F.

bench(Options) :-
    option(data(Folder), Options),
    option(digits(Digits), Options),
    option(rule(Rule), Options, plain),
    load_mnist(Folder, train, img, lab),
    dataset_size(img, Pictures),
    option(examples(Limit), Options, Pictures),
    Count is min(Limit, Pictures // (2 * Digits)),
    findall(Option, ( member(Option, Options), memberchk(Option, [threads(_), batch(_), seed(_)]) ), Shared),
    (   option(until_accuracy(Wanted), Options)
    ->  load_mnist(Folder, t10k, test_img, test_lab),
        option(time_limit(Seconds), Options),
        Quarter is Count // 4,
        % Like the peers, it keeps a schedule that was chosen on held-out training pictures.
        Own = [epochs(4), every(Quarter), monitor(short_of(Wanted, Seconds))]
    ;   option(epochs(Epochs), Options, 1),
        Own = [epochs(Epochs), monitor(end_of_epoch)]
    ),
    append([[progress(false)], Own, Shared], Settings),
    restart_clock,
    train(Goal, example(Rule, Digits, img-lab, Count, Goal, _), Settings),
    findall(Time, reached(epoch, Time), Times),
    ( reached(accuracy, ToAccuracy) -> true ; ToAccuracy = null ),
    findall(Megabytes, reached(resident, Megabytes), Resident),
    json_write_dict(current_output,
                    _{examples: Count, epoch_seconds: Times, seconds_to_accuracy: ToAccuracy, resident_megabytes: Resident},
                    [width(0)]),
    nl.

load_mnist(Folder, Part, Pictures, Labels) :-
    format(atom(PictureFile), '~w/~w-images-idx3-ubyte.gz', [Folder, Part]),
    format(atom(LabelFile), '~w/~w-labels-idx1-ubyte.gz', [Folder, Part]),
    dataset(Pictures, idx(PictureFile)),
    dataset(Labels, idx(LabelFile)).

% Example N is made of the next 2 * Digits pictures: the left number, and then the right.
example(Rule, Digits, Sets, Count, Goal, Sum) :-
    Last is Count - 1,
    between(0, Last, N),
    First is 2 * Digits * N,
    Middle is First + Digits,
    End is Middle + Digits,
    pictures(First, Middle, Sets, Xs, 0, A),
    pictures(Middle, End, Sets, Ys, 0, B),
    Total is A + B,
    goal(Rule, Xs, Ys, Total, Goal, Sum).

pictures(End, End, _, [], Value, Value) :- !.
pictures(Index, End, Pictures-Labels, [Picture|Rest], High, Value) :-
    Picture =.. [Pictures, Index],
    Label =.. [Labels, Index],
    value(Label, Digit),
    Higher is 10 * High + Digit,
    Next is Index + 1,
    pictures(Next, End, Pictures-Labels, Rest, Higher, Value).

goal(plain, [X], [Y], Sum, addition(X, Y, Sum), Sum) :- !.
goal(plain, [X1, X2, X3], [Y1, Y2, Y3], Sum, three_digits(X1, X2, X3, Y1, Y2, Y3, Sum), Sum) :- !.
goal(plain, Xs, Ys, Sum, number_addition(Xs, Ys, Sum), Sum).
goal(carries, Xs, Ys, Total, long_addition(Left, Right, Sum), Sum) :-
    reverse(Xs, Left),
    reverse(Ys, Right),
    foldl(last_digit, [_|Xs], Sum, Total, 0).

last_digit(_, Digit, Number, Rest) :-
    divmod(Number, 10, Rest, Digit).

restart_clock :-
    get_time(Now),
    nb_setval(started, Now).

elapsed(Seconds) :-
    get_time(Now),
    nb_getval(started, Started),
    Seconds is Now - Started.

end_of_epoch(_) :-
    elapsed(Seconds),
    assertz(reached(epoch, Seconds)),
    read_file_to_string('/proc/self/statm', Text, []),
    split_string(Text, " ", "", [_, Pages|_]),
    number_string(Count, Pages),
    Megabytes is Count / 256.0,
    assertz(reached(resident, Megabytes)),
    restart_clock.

% The clock stands still while testing.
short_of(Wanted, Limit, _) :-
    elapsed(Seconds),
    accuracy(addition(X, Y, S), S, example(plain, 1, test_img-test_lab, 5000, addition(X, Y, _), S), Share),
    get_time(Now),
    Started is Now - Seconds,
    nb_setval(started, Started),
    (   Share >= Wanted
    ->  assertz(reached(accuracy, Seconds)),
        fail
    ;   Seconds < Limit
    ).
