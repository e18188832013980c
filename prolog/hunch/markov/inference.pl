:- module(hunch_markov_inference,
          [ atom_marginal/3,            % +Atom, -Probability, +Options
            best_world/3,               % +Module, -World, +Options
            atom_explanation/3,         % +Atom, -Probability, -Tree
            predicted_truth/3,          % +Module, +Atom, -Truth
            solver_settings/3,          % +Options, +BestWorld, -Settings
            check_options/2,            % +Options, +Types
            report_methods/2            % +Asked, +Methods
          ]).

/** <module> Marginals, the most probable world, and explanations

A solution is `solution(Declarations, Theory, Solver, Relations)`. Each thread keeps its latest ones in the cache of
question.pl, so they go when the program changes.
*/

:- use_module('../analysis', [watch/1]).
:- use_module('../context', [trie_replace/3]).
:- use_module('../markov', [is_unknown/1, whole_network/1]).
:- use_module('../question', [refresh/0]).
:- use_module(formula).
:- use_module(native).
:- use_module(theory).
:- autoload(library(apply), [maplist/3]).
:- autoload(library(error), [domain_error/2, must_be/2]).
:- autoload(library(lists), [append/3, member/2, nth1/3]).
:- autoload(library(option), [option/2, option/3]).

%!  check_options(+Options:list, +Types:list(pair)) is det.
%
%   Types has `Name-Type` for each option that may be given.

check_options(Options, Types) :-
    must_be(list, Options),
    forall(member(Option, Options),
           (   compound(Option),
               compound_name_arguments(Option, Name, [Value]),
               memberchk(Name-Type, Types)
           ->  ( Name == method, var(Value) -> true ; must_be(Type, Value) )
           ;   domain_error(option, Option)
           )).

%!  solver_settings(+Options:list, +BestWorld:boolean, -Settings) is det.

solver_settings(Options, BestWorld, settings(Method, BestWorld, Samples, Iterations, Seed, Limit)) :-
    ( BestWorld == true -> Methods = [auto, exact, annealing] ; Methods = [auto, exact, mean_field, mc_sat] ),
    check_options(Options, [method-oneof(Methods), samples-positive_integer, iterations-positive_integer, seed-nonneg]),
    ( option(method(Given), Options), nonvar(Given) -> Method = Given ; Method = auto ),
    option(samples(Samples), Options, 4000),
    option(iterations(Iterations), Options, 1000),
    option(seed(Seed), Options, 1),
    current_prolog_flag(hunch_circuit_limit, Limit).

% Query is `none`, or `Goal-Relation` for a goal that is not of an unknown predicate.
solution(Module, Settings, Query, Solution) :-
    refresh,
    nb_getval(hunch_cache, Cache),
    get_flag(hunch_model_version, Version),
    current_prolog_flag(hunch_program, Program),
    Key = key(Program, Module, Settings, Version),
    Slot = markov(Kind, BestWorld),
    ( Query = Goal-Relation -> Kind = query ; Kind-Goal-Relation = atoms-none-none ),
    arg(2, Settings, BestWorld),
    (   trie_lookup(Cache, Slot, kept(Key, Same, Relation, Solution)),
        Same =@= Goal
    ->  true
    ;   new_solution(Module, Settings, Query, Solution, Lasting),
        (   Lasting == true,
            term_attvars(Goal, [])
        ->  trie_replace(Cache, Slot, kept(Key, Goal, Relation, Solution))
        ;   true
        )
    ).

new_solution(Module, Settings, Query, solution(Declarations, Theory, Solver, Relations), Lasting) :-
    watch(hunch_markov:declared(_)),
    whole_network(Own),
    program_world(Module, Own, world(_, Observations), Others),
    evidence_rules(Module, Others, Rules),
    append(Own, Rules, Declarations),
    ( Query = Goal-Relation -> Options = [query(Goal, Relation)] ; Options = [] ),
    build_theory(world(Declarations, Observations), Options, built(Theory, Relations, Lasting)),
    blaming(Declarations, solver_new(Theory, Settings, Solver, _)).

answers(solution(Declarations, Theory, Solver, _), Relation, Pattern, Answers, Methods) :-
    blaming(Declarations, solver_answers(Theory, Solver, Relation, Pattern, Answers, Methods)).

unknown_relation(solution(_, _, _, Relations), Module:Atom, Relation) :-
    member((Home:Atom)-Relation, Relations),
    predicate_property(Module:Atom, implementation_module(Home)).

%!  atom_marginal(+Atom:pair, -Probability:float, +Options:list) is nondet.

atom_marginal(Module:Atom, Probability, Options) :-
    solver_settings(Options, false, Settings),
    (   ( var(Atom) ; is_unknown(Module:Atom) )
    ->  solution(Module, Settings, none, Solution),
        Shown = Atom,
        Find = unknown_relation(Solution, Module:Atom, Relation)
    ;   must_be(callable, Atom),
        solution(Module, Settings, (Module:Atom)-Relation, Solution),
        term_variables(Atom, Variables),
        Shown =.. [row|Variables],
        Find = true
    ),
    findall(found(Relation, Answers, Methods), ( Find, answers(Solution, Relation, Shown, Answers, Methods) ), Found),
    findall(Method, ( member(found(_, _, Methods), Found), member(Method, Methods) ), Used),
    report_options(Options, Used),
    findall(P-Shown-Relation, ( member(found(Relation, Answers, _), Found), member(Shown-P, Answers) ), All),
    sort([1, 1], @>=, All, Ranked),
    member(Probability-Shown-Relation, Ranked),
    (   option(method(Name), Options),
        var(Name)
    ->  answers(Solution, Relation, Shown, _, Own),
        ( Own = [Name-_] -> true ; Name = exact )
    ;   true
    ).

report_options(Options, Methods) :-
    (   option(method(Asked), Options)
    ->  true
    ;   Asked = auto
    ),
    report_methods(Asked, Methods).

%!  report_methods(?Asked, +Methods:list(pair)) is det.
%
%   Warns of an estimate that has not converged, or that is not what was Asked. An unbound Asked will be told.

report_methods(Asked, Methods) :-
    sort(Methods, Sorted),
    forall(( member(Method-Converged, Sorted), warning(Asked, Method, Converged, Warning) ),
           print_message(warning, hunch_markov(Warning))).

warning(Asked, Method, _, estimated(Method)) :- Asked == auto, Method \== exact.
warning(Asked, mc_sat, _, replaced(mc_sat)) :- Asked == mean_field.
warning(_, Method, false, not_converged(Method)).

%!  best_world(+Module, -World:list, +Options:list) is det.

best_world(Module, World, Options) :-
    solver_settings(Options, true, Settings),
    solution(Module, Settings, none, Solution),
    findall(Answers-Methods,
            ( unknown_relation(Solution, Module:Atom, Relation), answers(Solution, Relation, Atom, Answers, Methods) ),
            Found),
    findall(Method, ( member(_-Methods, Found), member(Method, Methods) ), Used),
    report_options(Options, Used),
    (   option(method(Name), Options),
        var(Name)
    ->  ( memberchk(annealing-_, Used) -> Name = annealing ; Name = exact )
    ;   true
    ),
    findall(Atom, ( member(Answers-_, Found), member(Atom-1.0, Answers) ), World).

%!  predicted_truth(+Module, +Atom, -Truth:boolean) is det.
%
%   What a plain call sees of an unknown atom: its value in the most probable world.

predicted_truth(Module, Atom, Truth) :-
    solver_settings([], true, Settings),
    solution(Module, Settings, none, Solution),
    once(unknown_relation(Solution, Module:Atom, Relation)),
    answers(Solution, Relation, Atom, [_-Value], Methods),
    arg(3, Solution, Solver),
    (   Methods = [annealing-_],
        \+ nb_current(hunch_markov_warned, Solver)
    ->  nb_setval(hunch_markov_warned, Solver),
        report_methods(auto, Methods)
    ;   true
    ),
    ( Value =:= 1 -> Truth = true ; Truth = false ).

%!  atom_explanation(+Atom:pair, -Probability:float, -Tree) is semidet.

atom_explanation(Module:Atom, Probability, goal(Atom, Pushes)) :-
    once(atom_marginal(Module:Atom, Probability, [])),
    solver_settings([], false, Settings),
    solution(Module, Settings, none, Solution),
    Solution = solution(Declarations, Theory, Solver, _),
    once(unknown_relation(Solution, Module:Atom, Relation)),
    theory_literal(Theory, Relation, Atom, Literal),
    blaming(Declarations, solver_pushes(Theory, Solver, Literal, Found)),
    maplist(ground_push(Declarations), Found, Pushes).

ground_push(Declarations, push(Source, Values, Amount), push(Formula, Where, Amount)) :-
    nth1(Source, Declarations, Rule),
    copy_term(Rule, rule(_, Annotation, Formula, Where)),
    disjuncts(Annotation, Formula, _, _, Free, _),
    Free = Values.
