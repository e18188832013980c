:- module(hunch_host_process,
          [ guard_process/0,
            note_thread/1,              % +Module
            end_threads/1               % +Module
          ]).

/** <module> Keeping a knowledge base from taking over its host's process
*/

:- autoload(library(prolog_wrap), [wrap_predicate/4]).

:- public allowed_if/4, may_exit/0.

:- dynamic runtime_thread/2.            % Module, Thread

%!  guard_process is det.
%
%   Run once, if hunch has started Prolog itself.

guard_process :-
    set_prolog_gc_thread(false),                % nothing of Prolog's may be running when the host exits
    guard(halt(_), fail, halt, process),
    guard(thread_exit(_), may_exit, exit, thread),
    guard('$on_signal'(_, _, Old, New), Old == New, handle, signal),
    guard(prolog_alert_signal(Old, New), Old == New, handle, signal),
    guard(setlocale(_, Old, New), Old == New, modify, locale),
    % The tracer would read the host's input, and halt at its end.
    assertz(user:prolog_trace_interception(_, _, _, nodebug)),
    % Without a signal nothing wakes a sleeper, but a wait for a message can be interrupted.
    message_queue_create(Silent),
    wrap_predicate(system:sleep(Seconds), hunch_host, _, \+ thread_get_message(Silent, _, [timeout(Seconds)])).

guard(Head, Condition, Action, Type) :-
    wrap_predicate(system:Head, hunch_host, Wrapped, hunch_host_process:allowed_if(Condition, Wrapped, Action, Type)).

allowed_if(Condition, Goal, Action, Type) :-
    (   call(Condition)
    ->  call(Goal)
    ;   throw(error(permission_error(Action, Type, host), _))
    ).

may_exit :-
    thread_self(Me),
    runtime_thread(_, Me).

%!  note_thread(+Module) is det.
%
%   The calling thread was started by the knowledge base of this runtime.

note_thread(Module) :-
    thread_self(Me),
    (   thread_property(Me, engine(true))
    ->  true
    ;   assertz(runtime_thread(Module, Me)),
        thread_at_exit(retractall(runtime_thread(_, Me)))
    ).

%!  end_threads(+Module) is semidet.
%
%   Aborts the threads that a runtime's knowledge base has started. Fails if some still run after two seconds.

end_threads(Module) :-
    between(1, 200, _),
    (   runtime_thread(Module, _)
    ->  forall(runtime_thread(Module, Thread), catch(thread_signal(Thread, throw('$aborted')), error(_, _), true)),
        sleep(0.01),
        fail
    ;   !
    ).
