:- module(hunch_host_process,
          [ guard_process/0,
            mark_host_thread/0,
            has_no_threads/0,
            is_autoloading/0,
            end_threads/1               % +Program
          ]).

/** <module> Keeping a knowledge base from taking over its host's process
*/

:- autoload(library(prolog_wrap), [wrap_predicate/4]).

:- public allowed_if/4, may_exit/0.

:- dynamic
    guarded/0,
    thread_owner/2.                     % Thread, Owner: `host`, or the program that has started it

%!  guard_process is det.
%
%   Run once, if hunch has started Prolog. A host that has started it keeps it as it is.

guard_process :-
    guard(halt(_), fail, halt, process),
    guard(thread_exit(_), may_exit, exit, thread),
    guard('$on_signal'(_, _, Old, New), Old == New, handle, signal),
    guard(prolog_alert_signal(Old, New), Old == New, handle, signal),
    guard(setlocale(_, Old, New), Old == New, modify, locale),
    % The tracer would read the host's input, and halt at its end.
    assertz(user:prolog_trace_interception(_, _, _, nodebug)),
    % Without a signal nothing wakes a sleeper, but a wait for a message can be interrupted.
    message_queue_create(Silent),
    wrap_predicate(system:sleep(Seconds), hunch_host, _, \+ thread_get_message(Silent, _, [timeout(Seconds)])),
    guard_autoloading,
    thread_initialization(note_thread),
    assertz(guarded).

% SWI-Prolog 9.2.9 takes a library whose file it has found to be loaded. Another thread that comes in between finds no
% predicate there, and after a stop in between no thread ever would.
guard_autoloading :-
    (   current_prolog_flag(version, 90209)
    ->  wrap_predicate('$autoload':library_info(Spec, _, File, Module, Exports), hunch_host, Known,
                       (   Known
                       ->  true
                       ;   '$resolved_source_path'(Spec, File, []),
                           '$autoload':library_info_from_file(File, Module, Exports)
                       ))
    ;   true
    ).

guard(Head, Condition, Action, Type) :-
    wrap_predicate(system:Head, hunch_host, Wrapped, hunch_host_process:allowed_if(Condition, Wrapped, Action, Type)).

allowed_if(Condition, Goal, Action, Type) :-
    (   call(Condition)
    ->  call(Goal)
    ;   throw(error(permission_error(Action, Type, host), _))
    ).

may_exit :-
    thread_self(Me),
    \+ thread_owner(Me, host),
    thread_property(Me, engine(false)).

%!  mark_host_thread is det.
%
%   The current engine runs on threads of the host's.

mark_host_thread :-
    own_thread(host).

% A thread inherits the program of the one that started it.
note_thread :-
    ( current_prolog_flag(hunch_program, Program) -> own_thread(Program) ; true ).

own_thread(Owner) :-
    thread_self(Me),
    (   thread_property(Me, engine(false))
    ->  assertz(thread_owner(Me, Owner)),
        thread_at_exit(retractall(thread_owner(Me, _)))
    ;   true
    ).

other_thread(Thread) :-
    thread_property(Thread, status(running)),
    Thread \== main,
    \+ thread_owner(Thread, host),
    catch(thread_property(Thread, engine(false)), error(existence_error(_, _), _), fail).

%!  has_no_threads is semidet.
%
%   No Prolog runs except in the host's calls.

has_no_threads :-
    guarded,
    \+ other_thread(_).

%!  is_autoloading is semidet.
%
%   A stop has to wait then, or the predicate that is being looked for would stay unknown for good.

is_autoloading :-
    '$input_context'(Inputs),
    memberchk(input(autoload, _, _, _), Inputs).

%!  end_threads(+Program) is semidet.
%
%   Aborts the threads that a runtime's knowledge base has started. Fails if some still run after two seconds.

end_threads(Program) :-
    between(1, 200, _),
    (   guarded,
        other_thread(Thread),
        \+ ( thread_owner(Thread, Owner), Owner \== Program )  % one that is just starting has no owner yet
    ->  forall(thread_owner(Own, Program), catch(thread_signal(Own, throw('$aborted')), error(_, _), true)),
        sleep(0.01),
        fail
    ;   !
    ).
