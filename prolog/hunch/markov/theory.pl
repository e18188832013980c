:- module(hunch_markov_theory,
          [ program_world/4,            % +Module, +Declarations, -World, -Others
            evidence_rules/3,           % +Module, +Observations, -Rules
            build_theory/3,             % +World, +Options, -Built
            blaming/2                   % +Declarations, :Goal
          ]).

/** <module> A whole program, handed to C++

A world is `world(Declarations, Observations)`. Observations has observed(Module:Name/Arity, Pairs, Otherwise) for each
unknown predicate. Pairs has `Truth-Atom`, and Otherwise is the truth of the other atoms: `none` or `false`. C++ knows
a declaration by its position, from 1.
*/

:- use_module('../core').
:- use_module('../analysis', [goal_traits/3, is_traced/1, watch/1]).
:- use_module('../context', [end_session/1, new_session/2]).
:- use_module('../evidence', [observation/3]).
:- use_module('../ground', [renew_budget/1, reporting_signals/1]).
:- use_module('../leaves', [variable_choice/3]).
:- use_module('../markov', [is_unknown/1]).
:- use_module(declarations, [argument_type/3, spec_pattern/2]).
:- use_module(formula).
:- use_module(messages).
:- use_module(native).
:- use_module(relations).
:- use_module(rules).
:- autoload(library(apply), [convlist/3, foldl/4, foldl/5, maplist/2, maplist/3, maplist/4]).
:- autoload(library(lists), [append/2, append/3, member/2, nth0/3, nth1/3, same_length/2]).
:- autoload(library(option), [option/2, option/3]).

:- meta_predicate blaming(+, 0).

%!  program_world(+Module, +Declarations:list, -World, -Others:list(pair)) is det.
%
%   World has the evidence that Module sees about unknown atoms, and Others has `Truth-Goal` for the rest.

program_world(Module, Declarations, world(Declarations, Observations), Others) :-
    findall(Truth-Atom, observation(Module, Atom, Truth), All),
    convlist(observations(Module, All), Declarations, Observations),
    findall(Pattern,
            ( member(observed(_:Name/Arity, _, _), Observations), functor(Pattern, Name, Arity),
              is_unknown(Module:Pattern) ),
            Patterns),
    findall(Truth-Goal, ( member(Truth-Goal, All), Truth \== none, \+ memberchk(Goal, Patterns) ), Others).

observations(Module, All, unknown(Home, Spec, _, Where), observed(Home:Name/Arity, Pairs, none)) :-
    spec_pattern(Spec, Atom),
    functor(Atom, Name, Arity),
    watch(Home:Atom),
    findall(true-Atom, stated(Home:Atom, Where), Pairs, Observed),
    findall(Truth-Atom, ( is_unknown(Module:Atom), member(Truth-Atom, All) ), Observed).

% What the other clauses of an unknown predicate prove is true.
stated(Module:Atom, Where) :-
    clause(Module:Atom, Body),
    \+ ( last_goal(Body, hunch_choice:outcome(Id, _, _)), hunch_markov:declared(unknown(_, _, Id, _)) ),
    (   Body \== true,
        goal_traits(Module, Body, Traits),
        is_traced(Traits)
    ->  raise(markov(uncertain_clause(Atom)), Where)
    ;   call(Module:Body),
        ( ground(Atom) -> true ; raise(markov(uncertain_clause(Atom)), Where) )
    ).

last_goal(Body, Last) :-
    (   Body = (_, Rest)
    ->  last_goal(Rest, Last)
    ;   Last = Body
    ).

%!  evidence_rules(+Module, +Observations:list(pair), -Rules:list) is det.

evidence_rules(Module, Observations, Rules) :-
    findall(rule(Module, hard, Formula, evidence:0),
            ( member(Truth-Goal, Observations), ( Truth == true -> Formula = Goal ; Formula = (\+ Goal) ) ),
            Rules).

%!  build_theory(+World, +Options:list, -Built) is det.
%
%   Built is `built(Theory, Relations, Lasting)`. Relations has `Goal-Relation` for each unknown predicate.
%
%     - constants(Constants), targets(Indicators), otherwise(Truth)
%       For learning.
%     - query(Goal, Relation)
%       Also makes a relation over the variables of Goal.
%     - opaque(Atoms)
%       Uncertain goals become free atoms, and Atoms has `Goal-Literal` for each.

build_theory(World, Options, built(Theory, Relations, Lasting)) :-
    ( option(constants(Constants), Options) -> true ; constants_new(Constants) ),
    current_prolog_flag(hunch_network_limit, Limit),
    theory_new(Constants, Limit, Theory),
    World = world(Declarations, _),
    Builder = builder(Theory, Memo, Session),
    setup_call_cleanup(( trie_new(Memo), new_session(concrete, Session) ),
                       ( blaming(Declarations, build(Builder, World, Options)),
                         convlist(unknown_relation(Builder), Declarations, Relations),
                         arg(2, Session, Grounded),
                         ( member(Trie, [Memo, Grounded]), trie_lookup(Trie, volatile, _) -> Lasting = false
                         ; Lasting = true )
                       ),
                       ( trie_destroy(Memo), end_session(Session) )).

build(Builder, world(Declarations, Observations), Options) :-
    forall(nth1(Source, Declarations, unknown(Module, Spec, Id, Where)),
           declare(Builder, Source, unknown(Module, Spec, Id, Where), Observations, Options)),
    rules(Declarations, 1, Builder, Rules, Traced, Queried),
    query(Builder, Options, Queried, []),
    (   option(opaque(Atoms), Options)
    ->  foldl(opaque_literals(Builder), Traced, Literals, Atoms, [])
    ;   defined_literals(Builder, Declarations, Traced, Literals)
    ),
    arg(1, Builder, Theory),
    maplist(add_traced(Theory), Traced, Literals),
    maplist(add_rule(Theory), Rules).

declare(Builder, Source, Declaration, Observations, Options) :-
    Declaration = unknown(Module, Spec, _, _),
    functor(Spec, Name, Arity),
    memberchk(observed(Module:Name/Arity, Pairs, Usual), Observations),
    option(targets(Targets), Options, []),
    ( memberchk(Name/Arity, Targets) -> IsTarget = true ; IsTarget = false ),
    option(otherwise(Otherwise), Options, Usual),
    add_unknown(Builder, Source, Declaration, Pairs, IsTarget, Otherwise).

rules([], _, _, []) --> [].
rules([Declaration|Declarations], Source, Builder, Rules) -->
    (   { Declaration = rule(_, _, _, _) }
    ->  prepared_rule(Builder, Source, Declaration, Rule),
        { Rules = [Rule|Rest] }
    ;   { Rules = Rest }
    ),
    { Next is Source + 1 },
    rules(Declarations, Next, Builder, Rest).

query(Builder, Options) -->
    (   { option(query(Goal, Relation), Options) }
    ->  { note_traits(Builder, Goal, _), term_variables(Goal, Variables) },
        traced_relation(Builder, Goal, [Variables], query:0, Relation-_)
    ;   []
    ).

unknown_relation(Builder, unknown(Module, Spec, _, Where), (Module:Pattern)-Relation) :-
    spec_pattern(Spec, Pattern),
    goal_kind(Builder, Module:Pattern, Where, unknown(Relation, _)).

add_traced(Theory, traced(Goal, Rows, _, Relation), Literals) :-
    term_variables(Goal, Variables),
    length(Variables, Arity),
    theory_table(Theory, Arity, Rows, Literals, Relation).

opaque_literals(builder(Theory, _, _), traced(Goal, Rows, _, _), Literals, Atoms, Rest) :-
    term_variables(Goal, Variables),
    Row =.. [row|Variables],
    findall(Goal-Literal, ( member(Row, Rows), theory_atom(Theory, Literal) ), Own),
    findall(Literal, member(_-Literal, Own), Literals),
    append(Own, Rest, Atoms).

% The choices behind the goals join the network, and hard clauses tie each goal to them.
defined_literals(_, _, [], []) :- !.
defined_literals(Builder, Declarations, Traced, Literals) :-
    Builder = builder(Theory, _, Session),
    maplist(arg(3), Traced, Lists),
    append(Lists, Formulas),
    arg(1, Session, Grounding),
    renew_budget(Session),
    reporting_signals(plan_new(Grounding, 0, Formulas, Plan, _)),
    plan_variables(Plan, Variables),
    maplist(known_literal(Builder, Declarations), Variables, Known),
    current_program(Program),
    theory_plan(Theory, Program, Plan, Known, [_|Roots]),
    release(Plan),
    maplist(same_length, Lists, Literals),
    append(Literals, Roots).

known_literal(Builder, Declarations, Variable, Known) :-
    Builder = builder(Theory, _, Session),
    variable_choice(Session, Variable, choice(_, Id, Arguments, _)),
    (   memberchk(unknown(Module, Spec, Id, Where), Declarations)
    ->  unknown_relation(Builder, unknown(Module, Spec, Id, Where), _-Relation),
        Row =.. [row|Arguments],
        theory_literal(Theory, Relation, Row, Known)
    ;   Known = new
    ).

%!  blaming(+Declarations:list, :Goal) is det.
%
%   Calls Goal, and turns a signal from C++ into an error that names the declaration's place.

blaming(Declarations, Goal) :-
    catch(Goal, markov_signal(Problem, Source, Values), blame(Problem, Source, Values, Declarations)).

blame(inexact, _, Atoms, _) :-
    !,
    current_prolog_flag(hunch_circuit_limit, Limit),
    throw(error(resource_error(hunch_component(Atoms, Limit)), _)).
blame(Problem, Source, Values, Declarations) :-
    (   nth1(Source, Declarations, Declaration),
        arg(4, Declaration, Where),
        Where \== evidence:0
    ->  copy_term(Declaration, Copy),
        once(problem(Copy, Problem, Values, Described)),
        raise(markov(Described), Where)
    ;   throw(error(impossible_evidence, _))
    ).

problem(Declaration, too_large, _, too_large(Culprit, Limit)) :-
    ( Declaration = unknown(_, Culprit, _, _) ; Declaration = rule(_, _, Culprit, _) ),
    current_prolog_flag(hunch_network_limit, Limit).
problem(unknown(_, Spec, _, _), mistyped(Column), Atom, mistyped(Atom, Value, Type)) :-
    arg(Column, Atom, Value),
    arg(Column, Spec, Argument),
    argument_type(Argument, Type, _).
problem(unknown(_, Spec, _, _), contradicted, Values, contradicted(Atom)) :-
    functor(Spec, Name, _),
    Atom =.. [Name|Values].
problem(unknown(_, Spec, _, _), broken, Values, not_one(Atom)) :-
    Spec =.. [Name|Arguments],
    maplist(unless_exclusive, Arguments, Values, Shown),
    Atom =.. [Name|Shown].
problem(rule(_, Annotation, Formula, _), Problem, Values, Described) :-
    disjuncts(Annotation, Formula, _, _, Free, _),
    (   Problem = disjoint(Slot)
    ->  ignore(nth0(Slot, Free, Variable)),
        Described = disjoint(Variable, Formula)
    ;   Free = Values,
        Described =.. [Problem, Formula]
    ).

unless_exclusive(Argument, Value, Shown) :-
    ( Argument = one(_) -> Shown = '$VAR'('_') ; Shown = Value ).
