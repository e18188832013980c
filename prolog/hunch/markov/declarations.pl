:- module(hunch_markov_declarations,
          [ rule_expansion/4,           % +Module, +Annotation, +Formula, -Clauses
            bare_rule_expansion/3,      % +Module, +Formula, -Clauses
            unknown_expansion/3,        % +Module, +Specs, -Clauses
            argument_type/3,            % +Argument, -Type, -Exclusive
            spec_pattern/2              % +Spec, -Pattern
          ]).

/** <module> The clauses that weighted rules and unknown/1 become
*/

:- use_module(formula).
:- use_module(messages, [raise/2]).
:- use_module(weights, [annotation_weight/4, evaluated_weight/3]).
:- autoload('../concepts/declare', [definition_clauses/5]).
:- autoload(library(apply), [foldl/5, maplist/3]).
:- autoload(library(error), [must_be/2]).
:- autoload(library(lists), [append/2, member/2, reverse/2]).
:- autoload(library(occurs), [sub_var/2]).
:- use_module(library(solution_sequences), []).
:- autoload(library(prolog_wrap), [wrap_predicate/4]).
:- autoload(library(prolog_code), [comma_list/2]).

%!  rule_expansion(+Module, +Annotation, +Formula, -Clauses:list) is det.

rule_expansion(Module, Annotation, Formula, [hunch_markov:declared(rule(Module, Annotation, Formula, File:Line))|More]) :-
    source_location(File, Line),
    (   \+ \+ hunch_concepts:declared(_),
        definition_clauses(Module, Annotation, Formula, File:Line, Clauses)
    ->  More = Clauses
    ;   More = []
    ),
    disjuncts(Annotation, Formula, _, _, Free, _),
    (   annotation_weight(Annotation, _, Expression, Key)
    ->  (   member(Variable, Key),
            \+ ( var(Variable), sub_var(Variable, Free) )
        ->  raise(bad_clause('a weight may vary only with the free variables of its rule', Annotation), File:Line)
        ;   ground(Expression)
        ->  evaluated_weight(Expression, File:Line, _)
        ;   true
        )
    ;   true
    ).

%!  bare_rule_expansion(+Module, +Formula, -Clauses:list) is det.
%
%   Only a rule that defines a class needs no annotation.

bare_rule_expansion(Module, Formula, [hunch_markov:declared(rule(Module, hard, Formula, File:Line))|Clauses]) :-
    source_location(File, Line),
    (   definition_clauses(Module, bare, Formula, File:Line, Clauses)
    ->  true
    ;   throw(error(bad_clause('a rule must begin with weight(W) :: or hard ::, unless it defines a new class by concepts',
                               Formula), _))
    ).

%!  unknown_expansion(+Module, +Specs, -Clauses:list) is det.
%
%   Specs is one spec, or a list or conjunction of them.

unknown_expansion(Module, Specs, Clauses) :-
    must_be(ground, Specs),
    ( is_list(Specs) -> List = Specs ; comma_list(Specs, List) ),
    maplist(unknown_clauses(Module), List, Lists),
    append(Lists, Clauses).

unknown_clauses(Module, Spec, Clauses) :-
    source_location(File, Line),
    spec_pattern(Spec, Head),
    Spec =.. [Name|Arguments],
    Head =.. [Name|Variables],
    (   foldl(type_goal, Arguments, Variables, [], Types)
    ->  true
    ;   raise(bad_clause('expected a predicate with a type for each argument, as in friends(person, person)', Spec),
              File:Line)
    ),
    functor(Head, Name, Arity),
    (   hunch_concepts:declared(derived(Name, Arity, Module))
    ->  raise(bad_clause('declare this before the rules over concepts that conclude it', Spec), File:Line)
    ;   true
    ),
    variant_sha1(Module-File-Line-Spec, Id),
    reverse([hunch_choice:outcome(Id, Variables, 1)|Types], Goals),
    comma_list(Body, Goals),
    Clauses = [ hunch_markov:declared(unknown(Module, Spec, Id, File:Line)),
                hunch_choice:declared(Id, Variables, alternatives(unknown(Module), [0.5-Head], true), File:Line),
                hunch_choice:declared_in(Id, Module),
                (:- discontiguous(Name/Arity)),
                (Head :- Body),
                (:- initialization(Library:answer_once(Module:Head)))
              ],
    context_module(Library).

:- public answer_once/1.

% A plain call would find an atom that a fact observes twice: by the fact, and by its choice.
answer_once(Module:Head) :-
    wrap_predicate(Module:Head, hunch_unknown, Clauses, solution_sequences:distinct(Head, Clauses)).

type_goal(Argument, Variable, Goals, [Goal|Goals]) :-
    argument_type(Argument, Type, _),
    atom(Type),
    Goal =.. [Type, Variable].

%!  argument_type(+Argument, -Type, -Exclusive:boolean) is det.

argument_type(one(Type), Type, true) :- !.
argument_type(Type, Type, false).

%!  spec_pattern(+Spec, -Pattern) is det.

spec_pattern(Spec, Pattern) :-
    must_be(callable, Spec),
    functor(Spec, Name, Arity),
    functor(Pattern, Name, Arity).
