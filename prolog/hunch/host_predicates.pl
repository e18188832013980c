:- module(hunch_host_predicates,
          [ add_predicate/7,            % +Module, +Name, +Inputs, +Outputs, +Many, +Pure, +Callback
            forget_predicates/1         % +Module
          ]).

/** <module> Predicates that a C++ host supplies

Each is one clause that comes first and cuts, so it takes the place of any clauses that the knowledge base has.
*/

:- use_module(core).
:- autoload(library(lists), [append/3]).

:- public pure_host_call/4, host_call/4.

% A callback lives as long as its runtime, as another thread may still be in one that was replaced.
:- dynamic supplied/4.                  % Module, Head, Clause, Callback

%!  add_predicate(+Module, +Name, +Inputs:integer, +Outputs:integer, +Many:boolean, +Pure:boolean, +Callback) is det.

add_predicate(Module, Name, InputCount, OutputCount, Many, Pure, Callback) :-
    length(Inputs, InputCount),
    length(Outputs, OutputCount),
    append(Inputs, Outputs, Arguments),
    Head =.. [Name|Arguments],
    functor(Head, Name, Arity),
    (   Pure == true
    ->  Body = pure_host_call(Many, Callback, Inputs, Outputs)
    ;   Body = host_call(Many, Callback, Inputs, Outputs)
    ),
    dynamic(Module:Name/Arity),
    asserta(Module:(Head :- !, hunch_host_predicates:Body), Clause),
    forall(( supplied(Module, Head, Old, _), \+ clause_property(Old, erased) ), erase(Old)),
    assertz(supplied(Module, Head, Clause, Callback)).

%!  forget_predicates(+Module) is det.

forget_predicates(Module) :-
    forall(retract(supplied(Module, _, _, Callback)), release(Callback)).

% builtins.pl knows this one to be pure.
pure_host_call(Many, Callback, Inputs, Outputs) :-
    host_call(Many, Callback, Inputs, Outputs).

host_call(false, Callback, Inputs, Outputs) :-
    call_back(Callback, Inputs-Found),
    Outputs = Found.
host_call(true, Callback, Inputs, Outputs) :-
    call_back(Callback, Inputs-Next),
    call_cleanup(solution(Next, Found), release(Next)),
    Outputs = Found.

solution(Next, Outputs) :-
    repeat,
    (   call_back(Next, Found)
    ->  Outputs = Found
    ;   !,
        fail
    ).
