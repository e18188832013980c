% The paper's synthetic tasks on handwritten symbols: Hamming codes of length 7, and sums of 5 to 7 symbols.
%
%     hunch query synthetic.pl 'load_symbols("DATA/hwf"), trial(equation, 0.5, 1, Before, After)'

:- use_module(library(hunch)).
:- use_module(library(random)).
:- ensure_loaded('../../kb/abduction').

:- ground_kb(hamming/1).
:- ground_kb(equation/1).
:- network(hamming_net, layers([avg_pool(2), linear(64), relu, linear(2)])).
:- network(equation_net, layers([avg_pool(2), linear(64), relu, linear(12)])).

nn(hamming_net, [X], S, [0,1]) :: symbol(hamming, X, S).
nn(equation_net, [X], S, [0,1,2,3,4,5,6,7,8,9,+,=]) :: symbol(equation, X, S).

spells(Task, Xs, Word) :- maplist(symbol(Task), Xs, Word).

valid(hamming, Xs) :- spells(hamming, Xs, Word), hamming(Word).
valid(equation, Xs) :- spells(equation, Xs, Word), equation(Word).

codeword([P, Q, A, R, B, C, D]) :-
    maplist(between(0, 1), [A, B, C, D]),
    P is A xor B xor D, Q is A xor C xor D, R is B xor C xor D.

sum(Symbols) :-
    between(0, 99, A), between(0, 99, B), C is A + B,
    maplist(digits, [A, B, C], [As, Bs, Cs]),
    append([As, [+], Bs, [=], Cs], Symbols),
    length(Symbols, Length), Length =< 7.

digits(Number, Digits) :- number_codes(Number, Codes), maplist(plus(0'0), Digits, Codes).

:- forall(codeword(Word), assertz(hamming(Word))), forall(sum(Word), assertz(equation(Word))).

%!  load_symbols(+Folder) is det.
%
%   The data has 1,500 pictures of each symbol, but no equals sign. One is drawn from two different minus signs.

load_symbols(Folder) :-
    directory_file_path(Folder, 'symbols-images-idx3-ubyte.gz', File),
    dataset(img, idx(File)),
    dataset(equals, rows(Picture, ( between(0, 1499, N), equals_sign(N, Picture) ))).

equals_sign(N, Picture) :-
    Upper is 11 * 1500 + N, Lower is 11 * 1500 + (N + 5) mod 1500,
    maplist(stroke, [Upper, Lower], Halves),
    append(Halves, Bytes),
    maplist(maplist(scaled), Bytes, Picture).

stroke(Row, Middle) :- value(img(Row), Rows), length(Above, 7), length(Middle, 14), append([Above, Middle, _], Rows), !.

scaled(Byte, Share) :- Share is Byte / 255.

picture(=, N, equals(N)) :- !.
picture(Symbol, N, img(Row)) :- ( Symbol == (+) -> Class = 10 ; Class = Symbol ), Row is 1500 * Class + N.

% Every fifth picture of a symbol is held out.
training_picture(Symbol, Draw, X) :- N is 5 * (Draw // 4) + 1 + Draw mod 4, picture(Symbol, N, X).

held_out(Task, X, Symbol) :-
    ground_kb_property(Task, alphabet(Symbols)), member(Symbol, Symbols),
    between(0, 299, Draw), N is 5 * Draw, picture(Symbol, N, X).

noisy(Task, Noise, X, Label) :-
    ground_kb_property(Task, alphabet(Symbols)), member(Symbol, Symbols),
    between(1, 10, _), random_between(0, 1199, Draw), training_picture(Symbol, Draw, X),
    ( maybe(Noise) -> random_member(Label, Symbols) ; Label = Symbol ).

unlabelled(Task, Xs) :-
    findall(Word, call(Task, Word), Words),
    between(1, 600, _), random_member(Word, Words),
    length(Word, Length), randseq(Length, 1199, Draws),
    maplist(training_picture, Word, Draws, Xs).

%!  trial(+Task, +Noise, +Seed, -Before:float, -After:dict) is det.
%
%   Trains on ten pictures of each symbol, of which the share Noise has a random label. From there each method gets
%   600 unlabelled words and no labels. Before and After are accuracies on held-out symbols.

trial(Task, Noise, Seed, Before, After) :-
    set_random(seed(Seed)),
    Common = [seed(Seed), progress(false)],
    restoring(( train(symbol(Task, X, S), noisy(Task, Noise, X, S), [epochs(30), batch(16)|Common]),
                score(Task, Before),
                findall(Xs, unlabelled(Task, Xs), Inputs),
                findall(Method-Score,
                        (   method(Method, Task, Xs, Goal, Options),
                            append([epochs(8), batch(16)|Options], Common, All),
                            restoring(( train(Goal, member(Xs, Inputs), All), score(Task, Score) ))
                        ),
                        Scores)
              )),
    dict_pairs(After, _, Scores).

% The paper's method without and with confidence, and soft targets.
method(nearest, Task, Xs, spells(Task, Xs, Word), [revise(only_nearest(spells(Task), Task, 7, hamming, Xs, Word))]).
method(hard, Task, Xs, valid(Task, Xs), [method(abduce), targets(hard)]).
method(soft, Task, Xs, valid(Task, Xs), [method(abduce), targets(soft)]).

score(Task, Share) :- accuracy(symbol(Task, X, S), S, held_out(Task, X, S), Share).

restoring(Goal) :-
    tmp_file(model, File),
    setup_call_cleanup(save_model(File), once(Goal), ( load_model(File), delete_file(File) )).

:- ground_kb(code/1).

%!  code_threshold(+Length, +Size, +Seed, -Accuracy) is det.
%
%   The estimated threshold, without confidence, of Size random binary words.

code_threshold(Length, Size, Seed, Accuracy) :-
    set_random(seed(Seed)),
    Count is 2 ** Length,
    randseq(Size, Count, Numbers),
    retractall(code(_)),
    forall(member(Number, Numbers),
           ( findall(Bit, ( between(1, Length, At), Bit is getbit(Number, At - 1) ), Word), assertz(code(Word)) )),
    abduction_threshold(code, Accuracy, [targets(nearest), trials(4000), seed(Seed)]).
