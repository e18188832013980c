% Classes of animals, defined by their attributes. A task network names the class of a picture's features, a concept
% network gives its attributes, and one rule for each class joins them. The file that loads this declares the network
% `features`, which both read.

:- use_module(library(hunch)).
:- use_module(library(hunch/rule_builders)).

:- dynamic animal/2.

%!  define_animals(+Table, +RuleFile, +Options:list) is det.
%
%   Writes the rules as attribute_rules/3 does, and loads them. Defines animal(Picture, Class).

define_animals(Table, RuleFile, Options) :-
    attribute_rules(Table, RuleFile, [network(attribute_net)|Options]),
    ( Table = table(Classes, Attributes, _) -> true ; Table = files(C, A, _), maplist(read_names, [C, A], [Classes, Attributes]) ),
    maplist(length, [Classes, Attributes], [ClassCount, AttributeCount]),
    network(animal_net, on(features, layers([linear(ClassCount)]))),
    network(attribute_net, on(features, tensor(AttributeCount))),
    maplist([Text, Name]>>concept_name(Text, 1, Name), Classes, Names),
    assertz((nn(animal_net, [X], Class, Names) :: animal(X, Class))),
    consult(RuleFile).

%!  recognised(+Picture, :Candidate, -Class) is semidet.
%
%   By the rules alone, so Class need never have been seen.

recognised(Picture, Candidate, Class) :-
    once(( recognise(Picture, Class, _), call(Candidate, Class) )).
