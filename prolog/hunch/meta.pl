:- module(hunch_meta,
          [ solve/6,                    % +Place, +Module, +Goal, +Context, +Conditions0, -Conditions
            known/3,                    % +Goal, +Module, -Known
            translated_closures/5,      % +Module, +Goal, +Place, ?Context, -Wrapped
            qualified/3,                % +Module, +Goal, -Qualified
            moded_table/2               % +Module:Goal, +Context
          ]).

/** <module> Goals that are not known until they run

A Place is `place(Owner, File:Line)`: the predicate and the clause that a goal is called from.
*/

:- use_module(builtins).
:- use_module(context).
:- autoload(translate, [translate_goal/4]).
:- autoload(library(apply), [foldl/6, maplist/4]).
:- autoload(library(error), [must_be/2]).
:- autoload(library(lists), [append/3, member/2]).

%!  solve(+Place, +Module, +Goal, +Context, +Conditions0, -Conditions) is nondet.
%
%   Translates Goal, which by now must be known, and runs it.

solve(Place, Module0, Goal0, Context, Conditions0, Conditions) :-
    strip_module(Module0:Goal0, Module, Goal1),
    known(Goal1, Module, Goal),
    translate_goal(Module:Goal, Place, Conditions0, code(Context, Conditions, Translated)),
    call(hunch_translated:Translated).

%!  known(+Goal, +Module, -Known) is det.
%
%   Known is Goal with a lambda applied. Raises the error of a goal that can't be called.

known(Goal0, Module, Goal) :-
    must_be(callable, Goal0),
    (   lambda(Goal0, Lambda, Arguments)
    ->  apply_lambda(Lambda, Arguments, Goal)
    ;   still_unknown(Goal0)
    ->  call(Module:Goal0)                      % for the error that Prolog gives
    ;   Goal = Goal0
    ).

still_unknown(Goal) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, [_|_]),
    (   memberchk(Name, [:, >>])
    ->  true
    ;   memberchk(Name, [call, apply, phrase]),
        \+ Goal = call(_),
        \+ rewrite(Goal, _)
    ).

apply_lambda(Lambda, Arguments, (Parameters = Bound, Goal)) :-
    Lambda = Free/_>>_,
    copy_term_nat(Lambda, Free/Parameters>>Body),
    length(Parameters, Count),
    length(Bound, Count),
    (   append(Bound, Rest, Arguments)
    ->  Goal =.. [call, Body|Rest]
    ;   throw(error(domain_error(lambda_parameters, Lambda), _))
    ).

%!  translated_closures(+Module, +Goal, +Place, ?Context, -Wrapped) is det.
%
%   Wrapped is the meta-predicate Goal, with goal arguments that run translated in Context. It is for replay, where
%   the predicate itself can run as it is. Many meta-predicates look at the variables of their goals, so they get a
%   closure that has the same ones, and that translates when it is called.

translated_closures(Module, Goal, Place, Context, Wrapped) :-
    predicate_property(Module:Goal, meta_predicate(Declaration)),
    Declaration =.. [_|Modes],
    Goal =.. [Name|Arguments],
    foldl(translated_closure(Module:Name, Place, Context), Modes, Arguments, Closures, Wrapped, Module:Call),
    Call =.. [Name|Closures].

translated_closure(Module:Name, Place, Context, Mode, Argument, Closure, Goals, Rest) :-
    (   Mode == (^)
    ->  Goals = ( hunch_meta:existential(Place, Context, Module:Argument, Closure), Rest )
    ;   Goals = Rest,
        (   Mode == 0,
            memberchk(Name, [findall, aggregate_all, catch, limit])
        ->  translate_goal(Module:Argument, Place, [], code(Context, _, Translated)),
            Closure = hunch_translated:Translated
        ;   integer(Mode)
        ->  Closure = hunch_meta:closure(Place, Context, Module:Argument)
        ;   Mode == (//)
        ->  Closure = call(hunch_meta:closure(Place, Context, Module:phrase(Argument)))
        ;   Closure = Argument
        )
    ).

:- public closure/3, closure/4, closure/5, closure/6, closure/7, closure/8, closure/9, closure/10.

closure(Place, Context, Goal) :- solve(Place, user, Goal, Context, [], _).
closure(P, C, G, A1) :- closure(P, C, call(G, A1)).
closure(P, C, G, A1, A2) :- closure(P, C, call(G, A1, A2)).
closure(P, C, G, A1, A2, A3) :- closure(P, C, call(G, A1, A2, A3)).
closure(P, C, G, A1, A2, A3, A4) :- closure(P, C, call(G, A1, A2, A3, A4)).
closure(P, C, G, A1, A2, A3, A4, A5) :- closure(P, C, call(G, A1, A2, A3, A4, A5)).
closure(P, C, G, A1, A2, A3, A4, A5, A6) :- closure(P, C, call(G, A1, A2, A3, A4, A5, A6)).
closure(P, C, G, A1, A2, A3, A4, A5, A6, A7) :- closure(P, C, call(G, A1, A2, A3, A4, A5, A6, A7)).

:- public existential/4.

existential(Place, Context, Goal, Closure) :-
    strip_module(Goal, Module, Plain),
    (   subsumes_term(_^_, Plain)
    ->  Plain = Variables^Inner,
        Closure = Variables^Rest,
        existential(Place, Context, Module:Inner, Rest)
    ;   Closure = Context^(hunch_meta:closure(Place, Context, Module:Plain))
    ).

%!  qualified(+Module, +Goal, -Qualified) is det.
%
%   Gives the goal arguments of a meta-predicate their module, as calling it would.

qualified(Module, Goal, Qualified) :-
    (   predicate_property(Module:Goal, meta_predicate(Declaration))
    ->  Declaration =.. [_|Modes],
        Goal =.. [Name|Arguments0],
        maplist(qualified_argument(Module), Modes, Arguments0, Arguments),
        Qualified =.. [Name|Arguments]
    ;   Qualified = Goal
    ).

qualified_argument(Module, Mode, Argument, Qualified) :-
    (   ( integer(Mode) ; memberchk(Mode, [:, ^, //]) )
    ->  Qualified = Module:Argument
    ;   Qualified = Argument
    ).

%!  moded_table(+Goal, +Context) is nondet.
%
%   Replays a predicate with answer subsumption in SWI-Prolog's own tables, which hold for one region only.

moded_table(Module:Goal, Context) :-
    setup_call_cleanup(abolish_module_tables(Module),
                       findall(Goal, run(code(Context, _, Module:Goal), Context, _), Solutions),
                       abolish_module_tables(Module)),
    member(Goal, Solutions).
