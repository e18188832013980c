:- module(hunch_concepts_declare,
          [ declare_concepts/4,         % +Module, +Network, +Concepts, +Options
            definition_clauses/5        % +Module, +Annotation, +Formula, +Where, -Clauses
          ]).

/** <module> The clauses that concepts and the rules that define classes become
*/

:- use_module('../concepts', []).
:- use_module('../markov', [program_declarations/1]).
:- use_module('../markov/formula').
:- use_module('../markov/weights', [annotation_weight/4, rule_text/2]).
:- use_module(atoms).
:- use_module(messages, []).
:- autoload(library(apply), [foldl/4, maplist/2, maplist/3]).
:- autoload(library(error), [domain_error/2, must_be/2, type_error/2]).
:- autoload(library(lists), [append/2, is_set/1, member/2, nth1/3]).

%!  declare_concepts(+Module, +Network:atom, +Concepts, +Options:list) is det.

declare_concepts(Module, Network, Concepts, Options) :-
    must_be(atom, Network),
    must_be(ground, Concepts),
    must_be(list, Options),
    ( Concepts = one(Indicators) -> Kind = label ; Kind-Indicators = concept-Concepts ),
    common_arity(Indicators, Arity),
    maplist(require_new(Module), Indicators),
    ( source_location(File, Line) -> true ; File:Line = asserted:1 ),
    Indicators = [First|_],
    format(atom(Origin), '~w:~w: the concepts from ~q', [File, Line, First]),
    variant_sha1(Module-Origin-Network, Id),
    length(Inputs, Arity),
    maplist(applied(Inputs), Indicators, Atoms),
    length(Atoms, Count),
    findall(Clause,
            (   nth1(Index, Atoms, Atom),
                choice_clause(Kind, Module, family(Id, Network, Count, Origin, File:Line), Inputs-Atoms, Index-Atom, Clause)
            ;   member(Name/_, Indicators),
                Clause = hunch_concepts:declared(concept(Name, Arity, Module))
            ;   member(Option, Options),
                link(Option, Module, Inputs, Clause)
            ),
            Clauses),
    ( source_location(_, _) -> compile_aux_clauses(Clauses) ; maplist(assertz, Clauses) ).

common_arity(Indicators, Arity) :-
    must_be(list, Indicators),
    forall(member(Each, Indicators),
           (   Each = Name/Count, atom(Name), integer(Count), between(1, 16, Count)
           ->  true
           ;   type_error(predicate_indicator, Each)
           )),
    (   Indicators = [_/Arity|_],
        is_set(Indicators),
        forall(member(_/Other, Indicators), Other == Arity)
    ->  true
    ;   throw(error(bad_clause('the concepts of a network must be distinct, and have one arity', Indicators), _))
    ).

require_new(Module, Name/Arity) :-
    functor(Head, Name, Arity),
    (   is_defined(Module:Head)
    ->  throw(error(concept(taken(Name/Arity)), _))
    ;   program_declarations(Declarations),
        member(rule(Module, _, Formula, Where), Declarations),
        formula_goal(Formula, Head)
    ->  throw(error(concept(late(Name/Arity, Where)), _))
    ;   true
    ).

% While a file is reloaded, its predicates exist without clauses. What a module inherits from `user` it may redefine.
is_defined(Module:Atom) :-
    functor(Atom, Name, Arity),
    functor(Head, Name, Arity),
    current_predicate(Module:Name/Arity),
    (   predicate_property(Module:Head, imported_from(_))
    ->  ( current_predicate(system:Name/Arity) ; Module == user ; \+ current_predicate(user:Name/Arity) )
    ;   ( predicate_property(Module:Head, foreign) ; predicate_property(Module:Head, dynamic) ; clause(Module:Head, _) )
    ),
    !.

applied(Inputs, Name/_, Atom) :-
    Atom =.. [Name|Inputs].

choice_clause(concept, Module, family(Family, Network, Count, Origin, Where), Inputs-_, Index-Atom, Clause) :-
    Column is Index - 1,
    atomic_list_concat([Family, Column], '_', Id),
    Spec = neural_fact(head(Network, 2, concept(Column, Count), Origin), Atom),
    (   declaration(Module, Id, Inputs, Spec, Where, Clause)
    ;   Clause = Module:(Atom :- hunch_choice:outcome(Id, Inputs, 1))
    ).
choice_clause(label, Module, family(Id, Network, Count, Origin, Where), Inputs-Atoms, Index-Atom, Clause) :-
    (   Index =:= 1,
        Table =.. [labels|Atoms],
        declaration(Module, Id, Inputs, labels(head(Network, Count, label, Origin), Table, Shown, Shown), Where, Clause)
    ;   Clause = Module:(Atom :- hunch_choice:outcome(Id, Inputs, Index))
    ).

declaration(_, Id, Variables, Spec, Where, hunch_choice:declared(Id, Variables, Spec, Where)).
declaration(Module, Id, _, _, _, hunch_choice:declared_in(Id, Module)).

link(Option, Module, Inputs, hunch_concepts:declared(link(Module, Inputs, Goal))) :-
    (   Option = over(Name),
        atom(Name)
    ->  Goal =.. [Name|Inputs]
    ;   domain_error(concepts_option, Option)
    ).

%!  definition_clauses(+Module, +Annotation, +Formula, +Where, -Clauses:list) is semidet.
%
%   A rule defines its conclusion if nothing else does, and its conditions name a concept. If it has no annotation, which
%   is `bare`, any neural predicate will do. The class then holds where the conditions do, with the odds of the weight.

definition_clauses(Module, Annotation, (Body ==> Head), Where, Clauses) :-
    callable(Head),
    functor(Head, Name, Arity),
    (   is_derived(Module:Head)
    ->  true
    ;   formula_goal(Head, Only),
        Only == Head,
        \+ is_defined(Module:Head),
        \+ \+ ( formula_goal(Body, Goal),
                ( is_concept(Module:Goal) ; is_derived(Module:Goal) ; Annotation == bare, neural_goal(Module:Goal, _) )
              )
    ),
    (   annotation_weight(Annotation, _, Expression, Key)
    ->  rule_text(rule(Module, Annotation, (Body ==> Head), Where), Text),
        variant_sha1(Module-Where-Text, Id),
        term_variables(Head-Key, Variables),
        Spec = alternatives(weighted(Text, Key, Expression), [0.5-Head], true),
        findall(Clause, declaration(Module, Id, Variables, Spec, Where, Clause), Declarations),
        Goals = (Body, hunch_choice:outcome(Id, Variables, 1))
    ;   Declarations-Goals = []-Body
    ),
    append([[hunch_concepts:declared(derived(Name, Arity, Module)), (:- discontiguous(Name/Arity)), (Head :- Goals)],
            Declarations],
           Clauses).
