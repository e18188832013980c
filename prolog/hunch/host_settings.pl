:- module(hunch_host_settings,
          [ sharing_settings/2,         % +Module, :Load
            apply_settings/1,           % +Module
            forget_settings/1           % +Module
          ]).

/** <module> Flags and global variables that a runtime's files set

Prolog keeps these for each engine, and a query must not depend on which engine runs it.
*/

:- autoload(library(lists), [member/2]).

:- meta_predicate sharing_settings(+, 0).

:- dynamic setting/2.                   % Module, Goal
:- thread_local applied/1.              % Clause of setting/2

%!  sharing_settings(+Module, :Load) is semidet.
%
%   Calls Load, and notes what it has set for the runtime's other engines.

sharing_settings(Module, Load) :-
    findall(Setting, present(Setting), Before),
    once(Load),
    forall(( present(Setting), \+ ( member(Old, Before), Old =@= Setting ) ),
           ( assertz(setting(Module, Setting), Clause), assertz(applied(Clause)) )).

present(set_prolog_flag(Flag, Value)) :-
    current_prolog_flag(Flag, Value).
present(nb_setval(Key, Value)) :-
    nb_current(Key, Value),
    \+ ( member(Private, [hunch_, '$']), sub_atom(Key, 0, _, _, Private) ),
    acyclic_term(Value).

%!  apply_settings(+Module) is det.
%
%   Gives the current engine the settings that it has not had yet.

apply_settings(Module) :-
    forall(( clause(setting(Module, Setting), true, Clause), \+ applied(Clause) ),
           ( catch(Setting, error(permission_error(_, _, _), _), true),     % a library may make read-only flags
             assertz(applied(Clause))
           )).

%!  forget_settings(+Module) is det.

forget_settings(Module) :-
    retractall(setting(Module, _)).
