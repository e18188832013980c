% Learn to read formulas of up to 7 handwritten symbols from their values alone.
%
%     hunch query formulas.pl "run('FOLDER', Accuracy)"
%
% FOLDER holds the symbols as IDX files: see docs/benchmarks.md.

:- consult('../../kb/formulas').

:- network(symbol_net, layers([ conv(32, 5), max_pool(2), relu, conv(64, 5), max_pool(2), relu,
                                linear(256), relu, dropout(0.2), linear(14) ])).

:- dynamic pictures/3.

run(Folder, Accuracy) :-
    run(Folder, [0, 1, 2, 3], [4], Accuracy).

% The pictures are dealt into five folds, and no formula mixes training and test pictures.
run(Folder, TrainingFolds, TestFolds, Accuracy) :-
    directory_file_path(Folder, 'symbols-images-idx3-ubyte.gz', Images),
    directory_file_path(Folder, 'symbols-labels-idx1-ubyte.gz', Labels),
    dataset(img, idx(Images), [shift(2), rotate(12), scale(0.15)]),
    dataset(lab, idx(Labels)),
    set_random(seed(1)),
    deal(training, TrainingFolds),
    deal(test, TestFolds),
    train(formula(Pictures, Value), example(training, 10000, Pictures, Value), [epochs(14), batch(16), seed(1)]),
    findall(Pictures-Value, example(test, 2000, Pictures, Value), Tests),
    accuracy(formula(Pictures, Value), Value, member(Pictures-Value, Tests), Plain),
    accuracy(best_reading(Pictures, Value), Value, member(Pictures-Value, Tests), Accuracy),
    format(user_error, '~4f are right if each symbol is read on its own~n', [Plain]).

% The likeliest reading that is a formula at all.
best_reading(Pictures, Value) :-
    once(abduce(formula(Pictures, Value), _, _)).

deal(Part, Folds) :-
    dataset_size(lab, Size),
    Last is Size - 1,
    retractall(pictures(Part, _, _)),
    forall(( between(0, 9, Symbol), Label = Symbol ; member(Symbol-Label, [(+)-10, (-)-11, (*)-14, (/)-13]) ),
           ( findall(img(I), ( between(0, Last, I), Fold is I mod 5, memberchk(Fold, Folds), value(lab(I), Label) ), Rows),
             Table =.. [rows|Rows],
             assertz(pictures(Part, Symbol, Table))
           )).

% Six in ten formulas have seven symbols.
example(Part, Count, Pictures, Value) :-
    between(1, Count, _),
    random_member(Operations, [0, 1, 2, 2, 3, 3, 3, 3, 3, 3]),
    once(( repeat, random_symbols(Operations, Symbols), \+ append(_, [/, 0|_], Symbols) )),
    once(( repeat, maplist(random_picture(Part), Symbols, Pictures), is_set(Pictures) )),
    maplist([Symbol, Text]>>( Symbol == (/) -> Text = rdiv ; Text = Symbol ), Symbols, Texts),
    atomic_list_concat(Texts, ' ', Source),
    term_to_atom(Expression, Source),
    Value is Expression.

random_symbols(Operations, [Digit|Rest]) :-
    random_between(0, 9, Digit),
    (   succ(Fewer, Operations)
    ->  random_member(Operator, [+, -, *, /]),
        Rest = [Operator|Symbols],
        random_symbols(Fewer, Symbols)
    ;   Rest = []
    ).

random_picture(Part, Symbol, Picture) :-
    once(pictures(Part, Symbol, Table)),
    functor(Table, _, Size),
    random_between(1, Size, Index),
    arg(Index, Table, Picture).
