:- module(hunch_markov_databases,
          [ read_databases/3,           % +Mln, +Texts, -Database
            mln_declarations/4,         % +Mln, +Open, +Rules, -Declarations
            with_database/4,            % +Database, +Open, -Observations, :Goal
            print_database/3            % +Declarations, +Database, +Open
          ]).

/** <module> Alchemy's .db files, as Prolog facts and evidence

A database is `database(Tables, Domains)`. Tables has `table(Name, Pattern, True, False, Unknown, Queried)` for each
predicate, with lists of atoms, and Domains has `Type-Constants`. Open has `Name-Otherwise` for each predicate that is
not simply closed, where Otherwise is `none`, or `false` if only the atoms marked `?` are unknown.
*/

:- use_module('../question', [refresh/0]).
:- use_module(alchemy).
:- use_module(declarations, [argument_type/3]).
:- use_module(native, [read_world/5]).
:- use_module(weights, [print_rule/2]).
:- autoload(library(apply), [convlist/3, maplist/3, maplist/4]).
:- autoload(library(lists), [append/2, append/3, member/2, reverse/2]).
:- autoload(library(ordsets), [ord_subtract/3]).
:- autoload(library(pairs), [group_pairs_by_key/2, pairs_keys/2, pairs_keys_values/3, pairs_values/2]).

:- meta_predicate with_database(+, +, -, 0).

%!  read_databases(+Mln, +Texts:list, -Database) is det.
%
%   Texts has text(File, Text, IsQuery) for the files of one world.

read_databases(mln(Predicates, Types, _), Texts, database(Tables, Domains)) :-
    maplist(signature, Predicates, Signatures),
    findall(Type-Constants,
            (   member(type(Type, Constants, _), Types)
            ;   member(predicate(_, _, Own), Signatures),
                member(Type, Own),
                Constants = []
            ),
            Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    findall(Type-Constants, ( member(Type-Lists, Groups), append(Lists, Constants) ), Declared),
    read_world(Signatures, Declared, Texts, Atoms, Members),
    maplist(table, Signatures, Atoms, Tables),
    pairs_keys(Declared, Names),
    pairs_keys_values(Domains, Names, Members).

signature(predicate(Name, Arguments, _, _), predicate(Name, Functor, Types)) :-
    maplist(argument_type, Arguments, Types, _),
    length(Types, Arity),
    predicate_functor(Name, Arity, Functor).

table(predicate(Name, Functor, Types), atoms(True, False, Unknown, Last),
      table(Name, Pattern, True, False, Unknown, Queried)) :-
    length(Types, Arity),
    functor(Pattern, Functor, Arity),
    reverse(Last, Queried).

%!  mln_declarations(+Mln, +Open:list(pair), +Rules:list, -Declarations:list) is det.
%
%   The unknown predicates come after the rules, so that the Nth rule is the Nth declaration.

mln_declarations(mln(Predicates, _, _), Open, Rules, Declarations) :-
    findall(unknown(mln, Spec, none, Where),
            ( member(predicate(Name, Arguments, _, Where), Predicates),
              memberchk(Name-_, Open),
              signature(predicate(Name, Arguments, _, _), predicate(_, Functor, _)),
              maplist(prolog_argument, Arguments, Types),
              Spec =.. [Functor|Types]
            ),
            Unknowns),
    append(Rules, Unknowns, Declarations).

prolog_argument(one(Type), one(Functor)) :- !, type_functor(Type, Functor).
prolog_argument(Type, Functor) :- type_functor(Type, Functor).

%!  with_database(+Database, +Open, -Observations:list, :Goal) is semidet.
%
%   Calls Goal once, with the types and the closed predicates as facts of the module `mln`.

with_database(Database, Open, Observations, Goal) :-
    findall(Pattern, predicate_pattern(Database, Pattern), Patterns),
    setup_call_cleanup(forall(member(Pattern, Patterns), ( functor(Pattern, Name, Arity), dynamic(mln:Name/Arity) )),
                       ( forall(closed_fact(Database, Open, Fact), assertz(mln:Fact)),
                         refresh,
                         observations(Database, Open, Observations),
                         once(Goal)
                       ),
                       forall(member(Pattern, Patterns), retractall(mln:Pattern))).

predicate_pattern(database(Tables, Domains), Pattern) :-
    (   member(table(_, Pattern, _, _, _, _), Tables)
    ;   member(Type-_, Domains),
        type_functor(Type, Functor),
        functor(Pattern, Functor, 1)
    ).

closed_fact(database(Tables, Domains), Open, Fact) :-
    (   member(Type-Constants, Domains),
        type_functor(Type, Functor),
        Fact =.. [Functor, Constant],
        member(Constant, Constants)
    ;   member(table(Name, _, True, _, _, _), Tables),
        \+ memberchk(Name-_, Open),
        member(Fact, True)
    ).

observations(database(Tables, _), Open, Observations) :-
    convlist(observed(Open), Tables, Observations).

observed(Open, table(Name, Pattern, True, False, Unknown, _), observed(mln:Functor/Arity, Pairs, Otherwise)) :-
    memberchk(Name-Otherwise, Open),
    functor(Pattern, Functor, Arity),
    marked(True, true, Pairs, Rest),
    marked(False, false, Rest, Last),
    marked(Unknown, none, Last, []).

marked([], _, Pairs, Pairs).
marked([Atom|Atoms], Truth, [Truth-Atom|Pairs], Rest) :-
    marked(Atoms, Truth, Pairs, Rest).

% Prolog's evidence has no closed world, so it lists the false atoms too.
observation(Declarations, Domains, observed(_:Functor/Arity, Pairs, Otherwise), Truth, Atom) :-
    (   member(Truth-Atom, Pairs)
    ;   Otherwise == false,
        Truth = false,
        functor(Spec, Functor, Arity),
        memberchk(unknown(_, Spec, _, _), Declarations),
        Spec =.. [_|Arguments],
        findall(Each, ( maplist(domain_member(Domains), Arguments, Values), Each =.. [Functor|Values] ), All),
        pairs_values(Pairs, Listed),
        sort(All, Every),
        sort(Listed, Excepted),
        ord_subtract(Every, Excepted, Closed),
        member(Atom, Closed)
    ).

domain_member(Domains, Argument, Value) :-
    argument_type(Argument, Functor, _),
    type_functor(Type, Functor),
    memberchk(Type-Constants, Domains),
    member(Value, Constants).

%!  print_database(+Declarations, +Database, +Open) is det.
%
%   Prints a knowledge base with the same meaning.

print_database(Declarations, Database, Open) :-
    Database = database(Tables, Domains),
    forall(member(unknown(_, Spec, _, _), Declarations), print_clause((:- unknown(Spec)))),
    forall(( predicate_pattern(Database, Pattern),
             \+ ( member(table(Name, Pattern, _, _, _, _), Tables), memberchk(Name-_, Open) ) ),
           ( functor(Pattern, Functor, Arity), print_clause((:- dynamic(Functor/Arity))) )),
    nl,
    forall(member(rule(_, Annotation, Formula, _), Declarations), print_rule(Annotation, Formula)),
    nl,
    forall(closed_fact(Database, Open, Fact), print_clause(Fact)),
    observations(Database, Open, Observations),
    forall(( member(Observed, Observations), observation(Declarations, Domains, Observed, Truth, Atom) ),
           print_clause(evidence(Atom, Truth))),
    forall(( member(table(_, _, _, _, _, Queried), Tables), member(Query, Queried) ), print_clause(query(Query))).

print_clause(Clause) :-
    \+ \+ ( numbervars(Clause, 0, _, [singletons(true)]),
            ( Clause = (:- Term) -> write(':- ') ; Term = Clause ),
            write_term(Term, [quoted(true), numbervars(true), spacing(next_argument), fullstop(true), nl(true)])
          ).
