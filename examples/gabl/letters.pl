% Words cut into letters (Kassel and Taskar's OCR data), read by one network for all positions.
%
%     hunch query letters.pl 'load_letters("DATA/ocr/letter.data.gz"), experiment(20, Before, After)'

:- use_module(library(hunch)).
:- use_module(library(random)).
:- use_module(library(zlib)).

:- ground_kb(word/1).
:- network(letter_net, layers([conv(16, 3), max_pool(2), relu, linear(128), relu, linear(26)])).

nn(letter_net, [X], Letter, "abcdefghijklmnopqrstuvwxyz") :: letter(X, Letter).

spells(Xs, Word) :- maplist(letter, Xs, Word).
valid(Xs) :- spells(Xs, Word), word(Word).
decoded(Xs, Word) :- once(prob((spells(Xs, Word), word(Word)), _)).

:- dynamic written/3.                   % Split, Pictures, Word

%!  load_letters(+File) is det.
%
%   Fold 0 is held out. The dictionary has the 55 words of the data.

load_letters(File) :-
    setup_call_cleanup(gzopen(File, read, In), read_string(In, _, Text), close(In)),
    split_string(Text, "\n", "\r\t", Padded),
    exclude(==(""), Padded, Lines),
    dataset(img, rows(Picture, ( member(Line, Lines), letter_picture(Line, Picture) ))),
    findall(Id-Fold-(img(Row)-Letter),
            ( nth0(Row, Lines, Line), split_string(Line, "\t", "", [_, Name, _, Id, _, Fold|_]), atom_string(Letter, Name) ),
            Letters),
    group_pairs_by_key(Letters, Words),
    forall(( member(_-Fold-Pairs, Words), pairs_keys_values(Pairs, Xs, Word) ),
           ( ( Fold == "0" -> Split = test ; Split = train ), assertz(written(Split, Xs, Word)) )),
    forall(distinct(Word, written(_, _, Word)), assertz(word(Word))).

letter_picture(Line, Rows) :-
    split_string(Line, "\t", "", [_, _, _, _, _, _|Fields]),
    maplist(number_string, Pixels, Fields),
    rows(Pixels, Rows).

rows([], []).
rows([A, B, C, D, E, F, G, H|Pixels], [[A, B, C, D, E, F, G, H]|Rows]) :- rows(Pixels, Rows).

%!  add_english(+File) is det.
%
%   Makes the task harder with a real dictionary. The data's words lack their first letter, so these lose it too.

add_english(File) :-
    ground_kb(english/1, lines(File)),
    forall(( english([_|Word]), Word \== [], forall(member(Letter, Word), ( Letter @>= a, Letter @=< z )) ),
           assertz(word(Word))).

%!  experiment(+Labelled:integer, -Before:dict, -After:dict) is det.
%
%   Trains on so many labelled words, and then on all training words without their labels.

experiment(Labelled, Before, After) :-
    set_random(seed(1)),
    findall(Xs-Word, written(train, Xs, Word), All),
    random_permutation(All, Shuffled),
    length(Few, Labelled),
    append(Few, _, Shuffled),
    train(spells(Xs, Word), member(Xs-Word, Few), [epochs(60), batch(4)]),
    measure(Before),
    train(valid(Xs), written(train, Xs, _), [method(abduce), labelled(spells(Ys, W), member(Ys-W, Few)), epochs(6)]),
    measure(After).

measure(_{letters: Letters, words: Words, dictionary: Decoded}) :-
    accuracy(letter(X, L), L, ( written(test, Xs, W), pairs_keys_values(Pairs, Xs, W), member(X-L, Pairs) ), Letters),
    accuracy(spells(Xs, W), W, written(test, Xs, W), Words),
    accuracy(decoded(Xs, W), W, written(test, Xs, W), Decoded).
