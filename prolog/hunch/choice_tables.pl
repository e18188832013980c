:- module(hunch_choice_tables,
          [ is_table_of_choices/1,      % +Goal
            assert_choice/2             % +Side, +Clause
          ]).

/** <module> Predicates that are tables of probabilistic facts

Grounding looks their clauses up as it needs them, and does not translate them all. Finding out that a predicate is
such a table reads every clause, so the verdict is kept until the predicate or the data sets change.
*/

:- use_module(core, [current_program/1, free_of_rows/2]).

:- thread_local known/4.                % Name, Arity, Module, Stamp

%!  is_table_of_choices(+Goal:pair) is semidet.
%
%   Goal is `Module:Head` with distinct variables. Its clauses are many, are facts or bare choices, and name no row.

is_table_of_choices(Goal) :-
    (   is_known(Goal)
    ->  true
    ;   stamp(Goal, Stamp),
        predicate_property(Goal, number_of_clauses(Count)),
        Count > 8,
        \+ predicate_property(Goal, number_of_rules(0)),
        \+ predicate_property(Goal, ssu),
        current_program(Program),
        \+ ( clause(Goal, Body), \+ is_entry(Program, Goal, Body) ),
        remember(Goal, Stamp)
    ).

is_entry(Program, Head, Body) :-
    ( Body = hunch_choice:outcome(_, _, _) -> true ; Body == true ),
    free_of_rows(Program, Head-Body).

%!  assert_choice(+Side:oneof([asserta, assertz]), +Clause:pair) is det.
%
%   Asserts `Module:(Head :- Body)`. A table that gains an entry is not read again.

assert_choice(Side, Module:(Head :- Body)) :-
    (   is_known(Module:Head),
        current_program(Program),
        is_entry(Program, Head, Body)
    ->  call(Side, Module:(Head :- Body)),
        stamp(Module:Head, Stamp),
        remember(Module:Head, Stamp)
    ;   call(Side, Module:(Head :- Body))
    ).

is_known(Module:Head) :-
    functor(Head, Name, Arity),
    known(Name, Arity, Module, Stamp),
    stamp(Module:Head, Stamp).

remember(Module:Head, Stamp) :-
    functor(Head, Name, Arity),
    retractall(known(Name, Arity, Module, _)),
    assertz(known(Name, Arity, Module, Stamp)).

stamp(Goal, Generation-Declarations) :-
    '$get_predicate_attribute'(Goal, last_modified_generation, Generation),
    get_flag(hunch_declarations, Declarations).
