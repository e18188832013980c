:- module(hunch_markov_learn,
          [ learn_program/2,            % +Module, +Options
            learn_worlds/5              % :Visit, +Declarations, +Options, -Weights, -Unobserved
          ]).

/** <module> Learning the weights of rules
*/

:- use_module('../core', [release/1]).
:- use_module('../markov', [whole_network/1]).
:- use_module('../model', [model_changed/0]).
:- use_module('../question', [declarations_changed/0, refresh/0]).
:- use_module(inference, [check_options/2]).
:- use_module(native).
:- use_module(theory).
:- use_module(weights).
:- autoload(library(apply), [maplist/2, maplist/3]).
:- autoload(library(error), [existence_error/2, must_be/2]).
:- autoload(library(lists), [append/3, member/2, nth1/3]).
:- autoload(library(option), [option/2, option/3]).
:- autoload(library(pairs), [group_pairs_by_key/2]).
:- autoload(library(readutil), [read_file_to_terms/3]).

:- meta_predicate
    learn_worlds(1, +, +, -, -),
    with_facts(+, +, 0).

%!  learn_program(+Module, +Options:list) is det.

learn_program(Module, Options) :-
    check_options(Options, [ targets-list(ground), databases-list, missing-oneof([unobserved, false]), prior-ground,
                             iterations-positive_integer, seed-nonneg
                           ]),
    whole_network(Declarations),
    (   member(rule(_, Annotation, _, _), Declarations),
        annotation_weight(Annotation, true, _, _)
    ->  true
    ;   throw(error(hunch_error('No rule has a weight to learn. Write one as weight(t(_)).'), _))
    ),
    option(databases(Given), Options, [[]]),
    maplist(database_facts, Given, Databases),
    forall(( member(Facts, Databases), member(Fact, Facts) ), make_dynamic(Module, Fact)),
    Seen = seen(true),
    learn_worlds(program_worlds(Module, Declarations, Databases, Seen), Declarations, Options, Weights, Unobserved),
    (   Unobserved > 0,
        Seen = seen(true),
        \+ option(missing(_), Options)
    ->  print_message(warning, hunch_markov(only_true_atoms))
    ;   true
    ),
    forall(( nth1(Source, Declarations, Rule), Rule = rule(_, _, _, _) ),
           ( memberchk(Source-Pairs, Weights) -> store_weights(Rule, Pairs) ; store_weights(Rule, []) )),
    flag(hunch_trainings, Count, Count + 1),
    declarations_changed,
    model_changed.

database_facts(Database, Facts) :-
    (   is_list(Database)
    ->  Terms = Database
    ;   absolute_file_name(Database, File, [extensions(['', pl]), access(read)]),
        read_file_to_terms(File, Terms, [encoding(utf8), bom(true)])
    ),
    maplist(database_fact, Terms, Facts).

database_fact(Term, Fact) :-
    must_be(callable, Term),
    (   ( Term = (_ :- _) ; Term = (:- _) ; Term = ::(_, _) )
    ->  throw(error(bad_clause('a database holds only facts', Term), _))
    ;   Term = (\+ Atom)
    ->  Fact = evidence(Atom, false)
    ;   Fact = Term
    ).

make_dynamic(Module, Fact) :-
    (   '$c_current_predicate'(_, Module:Fact),
        predicate_property(Module:Fact, dynamic)
    ->  true
    ;   functor(Fact, Name, Arity),
        dynamic(Module:Name/Arity)
    ).

program_worlds(Module, Declared, Databases, Seen, Take) :-
    forall(member(Facts, Databases),
           with_facts(Module, Facts,
                      ( program_world(Module, Declared, world(_, Observations), Others),
                        (   member(observed(_, Pairs, _), Observations),
                            memberchk(false-_, Pairs)
                        ->  nb_setarg(1, Seen, both)
                        ;   true
                        ),
                        evidence_rules(Module, Others, Rules),
                        append(Declared, Rules, Declarations),
                        call(Take, world(Declarations, Observations))
                      ))).

with_facts(Module, Facts, Goal) :-
    setup_call_cleanup(findall(Reference, ( member(Fact, Facts), assertz(Module:Fact, Reference) ), References),
                       ( refresh, Goal -> true ),
                       maplist(erase, References)).

%!  learn_worlds(:Visit, +Declarations:list, +Options:list, -Weights:list(pair), -Unobserved:integer) is det.
%
%   Visit is called with a closure, which it calls with each world. Weights has `Source-Pairs` for each rule that
%   the data bears on, and Pairs has `Key-Weight`.

learn_worlds(Visit, Declarations, Options, Weights, Unobserved) :-
    findall(Name/Arity, ( member(unknown(_, Spec, _, _), Declarations), functor(Spec, Name, Arity) ), Unknown),
    option(targets(Targets), Options, Unknown),
    forall(member(Target, Targets),
           ( memberchk(Target, Unknown) -> true ; existence_error(unknown_predicate, Target) )),
    ( option(missing(false), Options) -> Closed = [otherwise(false)] ; Closed = [] ),
    option(prior(Prior), Options, 2),
    ( Prior == none -> Deviation is inf ; must_be(between(1.0e-6, inf), Prior), Deviation = Prior ),
    option(iterations(Iterations), Options, 2000),
    option(seed(Seed), Options, 1),
    constants_new(Constants),
    Settings = [constants(Constants), targets(Targets)|Closed],
    setup_call_cleanup(learner_new(Learner),
                       ( call(Visit, hunch_markov_learn:add_world(Learner, Settings)),
                         learner_fit(Learner, Constants, Deviation, Iterations, Seed, Found,
                                     report(Unobserved, Converged))
                       ),
                       ( release(Learner), release(Constants) )),
    ( Converged == true -> true ; print_message(warning, hunch_markov(not_converged(learning))) ),
    findall(Source-(Key-Weight), member(weight(Source, Key, Weight), Found), Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Weights).

:- public add_world/3.

add_world(Learner, Settings, World) :-
    build_theory(World, Settings, built(Theory, _, _)),
    arg(1, World, Declarations),
    call_cleanup(blaming(Declarations, learner_add(Learner, Theory)), release(Theory)).
