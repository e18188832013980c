% Unsegmented handwriting: German street and place names (DHSD), read by a CRNN under CTC.
%
%     hunch query dhsd.pl 'load_dhsd("DATA/ocr/dhsd"), experiment(gabl, 0.1, test, Result)'

:- encoding(utf8).
:- use_module(library(hunch)).
:- use_module(library(csv)).
:- use_module(library(random)).
:- ensure_loaded('../../kb/abduction').

:- ground_kb(word/1).
:- network(ocr_net, crnn(68)).

nn(ocr_net, [X], Chars, ctc(" ()-.18;ABCDEFGHIJKLMNOPQRSTUVWXZabcdefghijklmnopqrstuvwxyzÄÖÜßäóöüš")) ::
    reads(X, Chars).

valid(X) :- reads(X, Word), word(Word).
decoded(X, Word) :- once(prob((reads(X, Word), word(Word)), _)).

:- dynamic row/4.                       % Split, Rank, Row, Text

%!  load_dhsd(+Folder) is det.
%
%   As in the paper, the dictionary has the texts of the whole data set. The rows of the training split get a random
%   rank from 0 to 1, and those below a share are the ones that keep their label.

load_dhsd(Folder) :-
    directory_file_path(Folder, 'words-images-idx3-ubyte.gz', Pictures),
    dataset(img, idx(Pictures), [text_line(32), shift(2), rotate(1), scale(0.12), slant(20), warp(1.5)]),
    csv_rows(Folder, 'data.csv', All),
    csv_rows(Folder, 'test.csv', Test),
    findall(img(I)-Text, ( nth0(I, All, File-Text), \+ memberchk(File-_, Test) ), Training),
    forall(( nth0(I, All, File-Text), memberchk(File-_, Test) ), assertz(row(test, 0, img(I), Text))),
    forall(member(_-Text, All), assertz(word(Text))),
    set_random(seed(1)),
    random_permutation(Training, Shuffled),
    length(Shuffled, Count),
    findall(X-row(train, Rank, X, Text), ( nth0(I, Shuffled, X-Text), Rank is I / Count ), Rows),
    keysort(Rows, InOrder),
    forall(member(_-Row, InOrder), assertz(Row)).

csv_rows(Folder, Name, Rows) :-
    directory_file_path(Folder, Name, Path),
    csv_read_file(Path, [_|Table], [convert(false), encoding(utf8)]),
    findall(File-Chars, ( member(row(File, Text, _), Table), atom_chars(Text, Chars) ), Rows).

% The last tenth of the training split is never trained on. Settings were chosen on it.
labelled(Share, X, Text) :- row(train, Rank, X, Text), Rank < min(Share, 0.9).
unlabelled(Share, X) :- row(train, Rank, X, _), Rank >= Share, Rank < 0.9.
held_out(validation, X, Text) :- row(train, Rank, X, Text), Rank >= 0.9.
held_out(test, X, Text) :- row(test, _, X, Text).

%!  experiment(+Method, +Share, +Split, -Result:dict) is det.
%
%   Every method trains the same network on the same number of pictures: a warm-up on the labelled ones, and then as
%   many as 20 passes over the training split have. The last model is measured, with and without the dictionary.

experiment(Method, Share, Split, Result) :-
    warm_up(Share),
    improve(Method, Share, 20, Reasoning),
    measure(Split, Scores),
    Result = Scores.put(reasoning, Reasoning).

warm_up(Share) :-
    labelled_only(Share, 16_000, 8).

labelled_only(Share, Pictures, Batch) :-
    aggregate_all(count, labelled(Share, _, _), Count),
    Epochs is round(Pictures / Count),
    train(reads(X, Text), labelled(Share, X, Text), [epochs(Epochs), batch(Batch)]).

improve(labelled_only, Share, Epochs, 0) :-
    !,
    aggregate_all(count, labelled(1, _, _), Count),
    Pictures is Epochs * Count,
    labelled_only(Share, Pictures, 16).
improve(Method, Share, Epochs, Reasoning) :-
    method(Method, X, Goal, Options),
    nb_setval(reasoning, 0),
    train(Goal, unlabelled(Share, X),
          [labelled(reads(Y, Text), labelled(Share, Y, Text)), epochs(Epochs), batch(16), monitor(note)|Options]),
    nb_getval(reasoning, Total),
    Reasoning is Total / Epochs.

method(gabl, X, valid(X), [method(abduce)]).
method(gabl(Options), X, valid(X), [method(abduce)|Options]).
method(paper(Limit), X, reads(X, Word), [revise(most_confident(reads, word, Limit, 0, X, Word))]).
method(self_training(Threshold), X, reads(X, Word), [revise(confident(reads, Threshold, X, Word))]).

% Adds up the share of each epoch that went into abduction.
note(Progress) :-
    nb_getval(reasoning, Before),
    Total is Before + Progress.reasoning,
    nb_setval(reasoning, Total).

measure(Split, _{plain: Plain, dictionary: Decoded}) :-
    accuracy(reads(X, Text), Text, held_out(Split, X, Text), Plain),
    accuracy(decoded(X, Text), Text, held_out(Split, X, Text), Decoded).
