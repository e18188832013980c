% Relationships between the objects of a picture. A box is a row of left, top, right and bottom, then a detector's
% probability for each class, then any visual features. The file that loads this defines linked(Subject, Object), the
% pairs that belong to a picture's scene.

:- use_module(library(hunch)).
:- use_module(library(hunch/rule_builders)).

:- meta_predicate define_relationships(+, +, ?, 0, +).

:- dynamic class_of/2, relation/3.

% Dropping classes in training makes the networks lean on the boxes, which is what carries over to unseen triples.
:- network(features, layers([keep(4), dropout(0.1), linear(48)])).

%!  define_relationships(+Classes:list, +Predicates:list, ?Triple, :Annotations, +RuleFile) is det.
%
%   Defines a concept for each class and for each predicate, class_of(Box, Class), the task
%   relation(Subject, Object, Predicate), and the rules that relationship_rules/4 writes to RuleFile. Without a file, which is `none`, there are no rules.

define_relationships(Classes, Predicates, Triple, Annotations, RuleFile) :-
    maplist(length, [Classes, Predicates], [ClassCount, PredicateCount]),
    network(class_scores, layers([slice(4, ClassCount)])),
    network(detector, on(class_scores, scores(probabilities))),
    network(relation_net, on(features, layers([ box_pair, linear(256), relu, dropout(0.3), linear(256), relu,
                                                dropout(0.3), linear(PredicateCount)
                                              ]))),
    network(predicate_net, on(features, tensor(PredicateCount, [rank(8)]))),
    findall(Class/1, member(Class, Classes), Unary),
    findall(Predicate/2, member(Predicate, Predicates), Binary),
    concepts(detector, one(Unary)),
    concepts(predicate_net, one(Binary), [over(linked)]),
    forall(( member(Class, Classes), Concept =.. [Class, Box] ), assertz((class_of(Box, Class) :- Concept))),
    assertz((nn(relation_net, [X, Y], P, Predicates) :: relation(X, Y, P))),
    (   RuleFile == none
    ->  true
    ;   relationship_rules(Triple, Annotations, RuleFile, []),
        consult(RuleFile)
    ).

%!  relationship(+X, +Subject, +Predicate, +Y, +Object) is semidet.

relationship(X, Subject, Predicate, Y, Object) :- class_of(X, Subject), relation(X, Y, Predicate), class_of(Y, Object).
