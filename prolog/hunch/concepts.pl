:- module(hunch_concepts,
          [ concepts/2,                 % +Network, :Concepts
            concepts/3,                 % +Network, :Concepts, +Options
            recognise/3,                % +Input, ?Class, -Score
            has_scene_rules/0,
            may_have_concept_rules/0
          ]).

/** <module> Concept networks, and rules over what networks predict (GBPGR)

This part loads with the library, and the folder concepts/ does the work. A declaration is one of:

  | concept(Name, Arity, Module) | |
  | derived(Name, Arity, Module) | a class that rules define |
  | link(Module, Inputs, Goal)   | the solutions of Goal are in the scene of each of their inputs |
*/

:- autoload(declarations, [program_network/2]).
:- autoload('concepts/classes', [ranked_class/3]).
:- autoload('concepts/compile', [scene_rules/1]).
:- autoload('concepts/declare', [declare_concepts/4]).

:- meta_predicate
    concepts(+, :),
    concepts(+, :, +).

:- multifile declared/1.
:- dynamic declared/1.

%!  concepts(+Network:atom, :Concepts) is det.
%!  concepts(+Network:atom, :Concepts, +Options:list) is det.
%
%   Defines a predicate for each output of Network. Concepts is a list such as `[tawny/1, striped/1]`, each of which is
%   true or false on its own, or one(List) if exactly one is true. Declare them before the rules that name them.
%
%     - over(Name)
%       The solutions of the predicate Name are tuples that rules apply to, whenever a goal is about one of their
%       inputs.

concepts(Network, Concepts) :-
    concepts(Network, Concepts, []).

concepts(Network, Module:Concepts, Options) :-
    declare_concepts(Module, Network, Concepts, Options).

%!  recognise(+Input, ?Class:atom, -Score:float) is nondet.
%
%   Each class that a rule defines by concepts, best first. Score is how many times likelier than usual the rule's
%   conditions are for Input, as a geometric mean, so that the length of a rule does not decide.

recognise(Input, Class, Score) :-
    ranked_class(Input, Class, Score).

%!  may_have_concept_rules is semidet.
%
%   A test that costs other programs next to nothing.

may_have_concept_rules :-
    \+ \+ ( hunch_markov:declared(rule(_, _, _, _)) ; declared(_) ),
    \+ \+ program_network(_, _).

%!  has_scene_rules is semidet.
%
%   The program has rules that are grounded for each goal's scene. Call refresh/0 first.

has_scene_rules :-
    may_have_concept_rules,
    scene_rules(_).
