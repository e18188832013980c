% Zero-shot recognition on Animals with Attributes.
%
%     hunch query animals.pl 'load_animals("DATA/awa2", idx, "rules.pl"), split(standard), experiment([], Figures)'

:- use_module(library(hunch)).
:- include('../../kb/animals').

:- dynamic folder/1, rule_file/1, class_number/2, seen/1, unseen/1, photo/2.

%!  load_animals(+Folder, +Photos, +RuleFile) is det.
%
%   Folder has the class tables. Photos is one of:
%
%     - idx
%       The hand-crafted features in Folder/awa1_features.
%     - features(FeatureFile, LabelFile)
%       AwA2-features.txt and AwA2-labels.txt.
%     - images(ImageFolder, BackboneFile)
%       JPEGImages, and a TorchScript or torch.export backbone such as examples/resnet/export.py writes.

load_animals(Folder, Photos, RuleFile) :-
    assertz(folder(Folder)),
    assertz(rule_file(RuleFile)),
    maplist(table_file, ['classes.txt', 'predicates.txt', 'predicate-matrix-continuous.txt'], [Classes, Attributes, Matrix]),
    class_names('classes.txt', Names),
    forall(nth1(Number, Names, Name), assertz(class_number(Number, Name))),
    load_photos(Photos),
    define_animals(files(Classes, Attributes, Matrix), RuleFile, [threshold(10-35)]).

table_file(Name, Path) :-
    folder(Folder),
    directory_file_path(Folder, Name, Path).

class_names(File, Names) :-
    table_file(File, Path),
    read_names(Path, Texts),
    maplist([Text, Name]>>concept_name(Text, 1, Name), Texts, Names).

hidden_layer(layers([linear(256), relu, dropout(0.5)])).

load_photos(idx) :-
    maplist(table_file, ['awa1_features/features-idx2-ubyte.gz', 'awa1_features/labels-idx1-ubyte.gz'], [Features, Labels]),
    dataset(img, idx(Features), [normalise(0.502, 0.1)]),
    dataset(lab, idx(Labels)),
    numbered_photos(1).
load_photos(features(Features, Labels)) :-
    dataset(img, csv(Features)),
    dataset(lab, csv(Labels)),
    numbered_photos(0).
load_photos(images(Folder, Backbone)) :-
    dataset(img, images(Folder), [resize(256), crop(224, 224), normalise(imagenet)]),
    forall(row_folder(img(I), Text), ( concept_name(Text, 1, Class), assertz(photo(img(I), Class)) )),
    network(backbone, file(Backbone), [frozen(true)]),
    hidden_layer(Layers),
    network(features, on(backbone, Layers)).

numbered_photos(Offset) :-
    dataset_size(lab, Size),
    forall(( between(1, Size, N), I is N - 1, value(lab(I), Label), Number is round(Label) + Offset ),
           ( class_number(Number, Class), assertz(photo(img(I), Class)) )),
    hidden_layer(Layers),
    network(features, Layers).

%!  split(+Split) is det.
%
%   Split is `standard`, `proposed`, or fold(K) with K from 0 to 3. A fold holds out a quarter of the standard training
%   classes, and is the place to choose settings.

split(Split) :-
    split(Split, Seen, Unseen),
    retractall(seen(_)),
    retractall(unseen(_)),
    forall(member(Class, Seen), assertz(seen(Class))),
    forall(member(Class, Unseen), assertz(unseen(Class))).

split(standard, Seen, Unseen) :-
    maplist(class_names, ['trainclasses.txt', 'testclasses.txt'], [Seen, Unseen]).
split(proposed, Seen, Unseen) :-
    maplist(class_names, ['proposed_split/trainvalclasses.txt', 'proposed_split/testclasses.txt'], [Seen, Unseen]).
split(fold(K), Seen, Unseen) :-
    class_names('trainclasses.txt', Classes),
    findall(Class, ( class_number(_, Class), memberchk(Class, Classes) ), Ordered),
    findall(Class, ( nth0(Index, Ordered, Class), Index mod 4 =:= K ), Unseen),
    subtract(Ordered, Unseen, Seen).

labelled(X, Class) :- seen(Class), photo(X, Class).
unlabelled(X) :- unseen(Class), photo(X, Class).

% All that is known of a picture without a label.
of_unseen_class(X) :- animal(X, Class), unseen(Class).

%!  experiment(+Options:list, -Figures:dict) is det.
%
%   The mean accuracy over the unseen classes after training on the seen ones, and again after EM has also had the
%   unseen classes' pictures without their labels. With beta(0) there are no rules, so the task network has to answer.

experiment(Options, figures{inductive: Inductive, transductive: Transductive}) :-
    (   memberchk(beta(0), Options)
    ->  rule_file(File),
        absolute_file_name(File, Path),
        unload_file(Path),
        Predict = task_guess
    ;   Predict = by_rules
    ),
    append(Options, [method(vem), batch(256), epochs(3)], Settings),
    train(animal(X, Class), labelled(X, Class), Settings),
    class_accuracy(Predict, Inductive),
    forall(between(1, 2, _),
           train(of_unseen_class(X), unlabelled(X), [labelled(animal(X, Class), labelled(X, Class)), balance(true)|Settings])),
    class_accuracy(Predict, Transductive).

by_rules(X, Class) :- recognised(X, unseen, Class).

task_guess(X, Class) :-
    once(( prob(animal(X, Class), _), unseen(Class) )).

class_accuracy(Predict, Mean) :-
    findall(Share, ( unseen(Class), accuracy(call(Predict, X, C), C, ( C = Class, photo(X, C) ), Share) ), Shares),
    sum_list(Shares, Sum),
    length(Shares, Count),
    Mean is Sum / Count.
