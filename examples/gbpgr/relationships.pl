% Visual relationships from boxes and classes, on the annotations of VRD.
%
%     hunch query relationships.pl 'load_relationships("DATA/vrd", test, "rules.pl"), learn([]), predicates(Figures)'

:- use_module(library(hunch)).
:- use_module(recall).
:- use_module(vrd).
:- include('../../kb/relationships').

:- dynamic part/2, linked/2, seen_type/3, found/3.

%!  load_relationships(+Folder, +Evaluate:oneof([test, validation]), +RuleFile) is det.
%
%   To choose settings, `validation` holds out every fifth training picture in place of the test set. clean(N) is object N
%   with its true class, and noisy(N) has the scores of a made-up detector.

load_relationships(Folder, Evaluate, RuleFile) :-
    read_vrd(Folder),
    findall(Picture, picture(Picture, train), Pictures),
    forall(nth0(Index, Pictures, Picture),
           ( ( Evaluate == validation, Index mod 5 =:= 0 -> Part = held_out ; Part = training ),
             assertz(part(Picture, Part))
           )),
    forall(( Evaluate == test, picture(Picture, test) ), assertz(part(Picture, held_out))),
    forall(distinct(S-P-O, annotated(training, _, S, P, _, O)), assertz(seen_type(S, P, O))),
    set_random(seed(1)),
    dataset(clean, rows(Row, object_row(true_scores, Row))),
    dataset(noisy, rows(Row, object_row(noisy_scores, Row))),
    findall(Class, vrd_class(_, Class), Classes),
    findall(Predicate, vrd_predicate(_, Predicate), Predicates),
    define_relationships(Classes, Predicates, S-P-O, annotated(training, _, S, P, _, O), RuleFile).

annotated(Part, Subject, S, P, Object, O) :-
    part(Picture, Part),
    annotation(Picture, Subject, P, Object),
    object(Subject, _, S, _, _),
    object(Object, _, O, _, _).

object_row(Scoring, Row) :-
    object(_, _, Class, Box, Features),
    vrd_class(Number, Class),
    call(Scoring, Number, Scores),
    box_row(Box, Scores, Features, Row).

box_row(Box, Scores, Features, Row) :-
    findall(Centred, ( member(Side, Box), Centred is 4 * Side - 2 ), Corners),
    append([Corners, Scores, Features], Row).

true_scores(Number, Scores) :-
    scores([Number-1.0], 0.0, Scores).

% The true class and a random other one get 0.6 and 0.3. For one object in five they are swapped, which nothing in the
% scores gives away.
noisy_scores(Number, Scores) :-
    predicate_property(vrd_class(_, _), number_of_clauses(Count)),
    Other is (Number + 1 + random(Count - 1)) mod Count,
    Rest is 0.1 / (Count - 2),
    ( random(5) =:= 0 -> scores([Other-0.6, Number-0.3], Rest, Scores) ; scores([Number-0.6, Other-0.3], Rest, Scores) ).

scores(Given, Rest, Scores) :-
    findall(Score, ( vrd_class(Number, _), ( memberchk(Number-Own, Given) -> Score = Own ; Score = Rest ) ), Scores).

example(relationship(X, S, P, Y, O)) :-
    annotated(training, Subject, S, P, Object, O),
    member(X-Y, [clean(Subject)-clean(Object), noisy(Subject)-noisy(Object)]).

%!  learn(+Options:list) is det.

learn(Options) :-
    append(Options, [method(vem), epochs(8), batch(256)], Settings),
    train(Goal, example(Goal), Settings).

% For each pair of rows, its predicates with their probabilities, best first.
ranked_predicates(Pairs, Ranked) :-
    findall((X-Y)-(Probability-P),
            marginal(( member(X-Y, Pairs), relation(X, Y, P) ), Probability, [method(mean_field)]),
            Answers),
    keysort(Answers, Sorted),
    group_pairs_by_key(Sorted, Ranked).

annotated_pairs(Rows, Picture, Pairs) :-
    part(Picture, held_out),
    setof(X-Y, annotated_pair(Rows, Picture, X, Y), Pairs).

annotated_pair(Rows, Picture, X, Y) :-
    annotation(Picture, Subject, _, Object),
    X =.. [Rows, Subject],
    Y =.. [Rows, Object].

truth(Picture, Subset, triple(S, P, O, A, B), Subject-Object) :-
    annotation(Picture, Subject, P, Object),
    object(Subject, _, S, A, _),
    object(Object, _, O, B, _),
    ( Subset = all ; \+ seen_type(S, P, O), Subset = zero_shot ).

%!  predicates(-Figures:list(pair)) is det.
%
%   Given the annotated pairs and their classes: how often the best predicate is the annotated one, and the recalls.

predicates(Figures) :-
    findall(Count,
            ( annotated_pairs(clean, Picture, Pairs),
              ranked_predicates(Pairs, Ranked),
              (   truth(Picture, Subset, triple(_, P, _, _, _), Subject-Object),
                  memberchk((clean(Subject)-clean(Object))-[_-Best|_], Ranked),
                  hit(Subset-corrected_top_1, Best == P, Count)
              ;   maplist(with_true_classes, Ranked, Candidates),
                  recall_count(predicate, Picture, Candidates, Count)
              )
            ),
            Counts),
    shares(Counts, Corrected),
    task_top_1(Own),
    append(Own, Corrected, Figures).

%!  task_top_1(-Figures:list(pair)) is det.
%
%   As in the paper, the task network answers, and the rules have only shaped its training.

task_top_1(Figures) :-
    findall(Count,
            ( part(Picture, held_out),
              truth(Picture, Subset, triple(_, P, _, _, _), Subject-Object),
              hit(Subset-task_network_top_1, relation(clean(Subject), clean(Object), P), Count)
            ),
            Counts),
    shares(Counts, Figures).

hit(Name, Test, Name-(Hits/1)) :-
    ( Test -> Hits = 1 ; Hits = 0 ).

with_true_classes((clean(Subject)-clean(Object))-Predicates, Candidates) :-
    object(Subject, _, S, A, _),
    object(Object, _, O, B, _),
    findall(Score-triple(S, P, O, A, B), member(Score-P, Predicates), Candidates).

recall_count(Task, Picture, Candidates, (Subset-recall(Task, Top, k(K)))-(Found/Total)) :-
    member(Subset, [all, zero_shot]),
    findall(Truth, truth(Picture, Subset, Truth, _), Truths),
    length(Truths, Total),
    Total > 0,
    member(K, [1, 70]),
    member(Top, [50, 100]),
    recalled(Task, K, Top, Truths, Candidates, Found).

shares(Counts, Figures) :-
    keysort(Counts, Sorted),
    group_pairs_by_key(Sorted, Groups),
    findall(Name-Share,
            ( member(Name-Fractions, Groups),
              aggregate_all(r(sum(A), sum(B)), member(A/B, Fractions), r(Above, Below)),
              Share is Above / float(Below)
            ),
            Figures).

% Each box with its likeliest class, after the rules have had their say about the pairs.
revised_classes(Boxes, Pairs, Classes) :-
    with_links(Pairs,
               findall(X-(Probability-Class),
                       marginal(( member(X, Boxes), class_of(X, Class) ), Probability, [method(mean_field)]),
                       Answers)),
    sort(1, @<, Answers, Classes).

with_links(Pairs, Goal) :-
    setup_call_cleanup(forall(member(X-Y, Pairs), assertz(linked(X, Y))), once(Goal), retractall(linked(_, _))).

%!  repairs(-Figures:list(pair)) is det.
%
%   Given which noisy boxes are related but not how: the share of the detector's errors that the rules repair, and the
%   new errors that they make, also as a share of the detector's.

repairs([repaired-Repaired, broken-Broken, net-Net]) :-
    findall(Before-After,
            ( annotated_pairs(noisy, Picture, Pairs),
              findall(noisy(Object), object(Object, Picture, _, _, _), Boxes),
              revised_classes(Boxes, Pairs, Classes),
              member(noisy(Object)-(_-Revised), Classes),
              object(Object, _, Class, _, _),
              ( call(Class, noisy(Object)) -> Before = right ; Before = wrong ),
              ( Revised == Class -> After = right ; After = wrong )
            ),
            Outcomes),
    maplist([Pattern, Count]>>aggregate_all(count, member(Pattern, Outcomes), Count),
            [wrong-_, wrong-right, right-wrong], [Errors, Good, Bad]),
    Repaired is Good / float(Errors),
    Broken is Bad / float(Errors),
    Net is Repaired - Broken.

%!  detections(+Source, -Figures:list(pair)) is det.
%
%   Recall of phrases and relationships among all ordered pairs of boxes. Source is `noisy` for the annotated boxes with
%   noisy scores, or file(File) for a detector's, as read_detections/1 takes it.

detections(Source, Figures) :-
    detected_boxes(Source),
    findall(Count,
            ( part(Picture, held_out),
              findall(X, found(Picture, X, _), Boxes),
              findall(X-Y, ( member(X, Boxes), member(Y, Boxes), X \== Y ), Pairs),
              candidates(Pairs, Candidates),
              member(Task, [phrase, relationship]),
              recall_count(Task, Picture, Candidates, Count)
            ),
            Counts),
    shares(Counts, Figures).

detected_boxes(noisy) :-
    retractall(found(_, _, _)),
    forall(object(Object, Picture, _, Box, _), assertz(found(Picture, noisy(Object), Box))).
detected_boxes(file(File)) :-
    retractall(found(_, _, _)),
    read_detections(File),
    dataset(detected, rows(Row, ( detection(_, Box, Scores, Features), box_row(Box, Scores, Features, Row) ))),
    findall(Picture-Box, detection(Picture, Box, _, _), Boxes),
    forall(nth0(Number, Boxes, Picture-Box), assertz(found(Picture, detected(Number), Box))).

% Most pairs are not related at all, so the classes are the detector's own.
candidates([], []) :- !.
candidates(Pairs, Candidates) :-
    ranked_predicates(Pairs, Ranked),
    findall(OfPair,
            ( member((X-Y)-Predicates, Ranked),
              maplist(scored_box, [X, Y], [S-A-SubjectScore, O-B-ObjectScore]),
              findall(Score-triple(S, P, O, A, B),
                      ( member(Probability-P, Predicates), Score is SubjectScore * Probability * ObjectScore ),
                      OfPair)
            ),
            Candidates).

scored_box(X, Class-Box-Score) :-
    found(_, X, Box),
    value(X, [_, _, _, _|Scores]),
    aggregate_all(max(Each, Name), ( vrd_class(Number, Name), nth0(Number, Scores, Each) ), max(Score, Class)).

%!  faithfulness(+Count:integer, -Figures:list(pair)) is det.
%
%   For each of the first Count held-out pairs with noisy scores, why/2 lists the rules that the predicted predicate
%   triggers. How often does leaving out the best change a probability more than leaving out another, drawn at random?
%   That of the whole `relationship`, which is what detection ranks by, or that of its `predicate` alone.

faithfulness(Count, Figures) :-
    set_random(seed(1)),
    findall(Case,
            ( limit(Count, distinct(X-Y, ( annotated_pairs(noisy, _, Pairs), member(X-Y, Pairs) ))),
              faithful(X, Y, Case)
            ),
            Cases),
    shares(Cases, Figures).

faithful(X, Y, Case) :-
    why(relation(X, Y, P), corrected(_, _, _, [Best|Others])),
    random_member(Other, Others),
    revised_classes([X, Y], [X-Y], Classes),
    memberchk(X-(_-S), Classes),
    memberchk(Y-(_-O), Classes),
    member(Kind-Goal, [relationship-relationship(X, S, P, Y, O), predicate-relation(X, Y, P)]),
    marginal(Goal, Probability, [method(mean_field)]),
    maplist(change_without(Goal, Probability), [Best, Other], [BestChange, OtherChange]),
    hit(Kind, BestChange > OtherChange, Case).

change_without(Goal, Probability, Evidence, Change) :-
    arg(2, Evidence, Place),
    marginal(Goal, Without, [method(mean_field), without(Place)]),
    Change is abs(Without - Probability).

% With so many rules every answer is an estimate, and why/2 would say so each time.
user:message_hook(hunch_markov(estimated(mean_field)), warning, _).
