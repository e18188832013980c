:- use_module(library(hunch)).
:- use_module(library(process)).
:- use_module(support).

:- meta_predicate with_tasks(+, -, 0).

with_tasks(File, M, Goal) :-
    atom_concat('tests/scale/', File, Relative),
    source_path(Relative, Path),
    format(string(Text), ":- include(~q).", [Path]),
    with_program(Text, M, Goal).

saved(Bytes) :-
    save_model(model),
    read_file_to_string(model, Bytes, [encoding(octet)]).

% A monitor that raises an error at its Nth call.
crash(Left, _) :-
    arg(1, Left, Count),
    ( Count =:= 1 -> throw(crash) ; Fewer is Count - 1, nb_setarg(1, Left, Fewer) ).

crashing(M, Task, Calls, Crashed) :-
    catch(( M:run(Task, [checkpoint(state), checkpoint_every(0), every(14), monitor(user:crash(left(Calls)))]),
            Crashed = false
          ),
          crash,
          Crashed = true).

% Each attempt is in a fresh program, and loses the steps after its last checkpoint.
attempts(File, Task, Calls, Count, Bytes) :-
    with_tasks(File, M, ( crashing(M, Task, Calls, Crashed), saved(Last) )),
    (   Crashed == true
    ->  attempts(File, Task, Calls, Later, Bytes),
        Count is Later + 1
    ;   Count-Bytes = 1-Last
    ).

interrupt(_) :-
    current_prolog_flag(pid, Pid),
    process_kill(Pid, int).

:- dynamic heard/1.
:- meta_predicate warnings(0, -).

warnings(Goal, Messages) :-
    setup_call_cleanup(asserta((user:thread_message_hook(Message, warning, _) :- assertz(heard(Message))), Hook),
                       once(Goal),
                       erase(Hook)),
    findall(Each, retract(heard(Each)), Messages).

:- begin_tests(checkpoints).

test(a_resumed_run_ends_with_the_same_bytes,
     forall(member(File-Task-Calls, [ tasks-mixed-5, tasks-sampled-4, tasks-probabilities-2, tasks-lexicon-5, tasks-revised-5,
                                      tasks-validated-7, tasks-frozen-6, tasks-dropout-6, tasks-batch_norm-6, concepts-vem-5
                                    ]))) :-
    in_scratch(( with_tasks(File, M, ( warnings(M:run(Task, []), _), saved(Expected) )),
                 warnings(attempts(File, Task, Calls, Count, Resumed), _),
                 with_tasks(File, _, ( load_model(state), saved(Opened) ))
               )),
    assertion(Count > 1),
    assertion(\+ Resumed \== Expected),
    assertion(\+ Opened \== Expected).

test(the_same_process_resumes_after_an_error_and_after_ctrl_c, forall(member(File-Task, [tasks-mixed, concepts-vem]))) :-
    in_scratch(( with_tasks(File, M, ( M:run(Task, []), saved(Expected) )),
                 with_tasks(File, N, ( crashing(N, Task, 3, true),
                                       raises(N:run(Task, [checkpoint(state), every(21), monitor(user:interrupt)]),
                                              ["interrupted in epoch 1 of 3", "resume from"]),
                                       N:run(Task, [checkpoint(state)]),
                                       saved(Resumed)
                                     ))
               )),
    assertion(\+ Resumed \== Expected).

test(a_finished_run_is_not_repeated) :-
    Again = [checkpoint(state), monitor(user:crash(left(1))), report('report.html')],
    in_scratch(( with_tasks(tasks, M, ( M:run(mixed, [checkpoint(state)]), saved(First), warnings(M:run(mixed, Again), Same),
                                        saved(Second) )),
                 with_tasks(tasks, N, ( warnings(N:run(mixed, Again), Fresh), saved(Third) ))
               )),
    assertion(\+ [Second, Third] \== [First, First]),
    assertion(Same-Fresh = [hunch_checkpoint(finished(_))]-[hunch_checkpoint(finished(_))]).

% A folder in the way of the temporary file makes each write fail from then on.
test(training_outlives_a_checkpoint_that_cannot_be_written) :-
    Options = [checkpoint(state), checkpoint_every(0), monitor([_]>>make_directory_path('state.hunch-part'))],
    in_scratch(( with_tasks(tasks, M, ( M:run(mixed, []), saved(Expected) )),
                 with_tasks(tasks, N, ( warnings(N:run(mixed, Options), Messages), saved(Found), load_model(state) ))
               )),
    assertion(\+ Found \== Expected),
    assertion(Messages = [hunch_checkpoint(unwritten(_))|_]).

test(another_training_is_refused,
     forall(member(Goal-Part,
                   [ run(mixed, [checkpoint(state), epochs(4)])-"it has epochs(3), and this training has epochs(4)",
                     run(mixed, [checkpoint(state), seed(2)])-"it has no option seed, and this training has seed(2)",
                     run(dropout, [checkpoint(state)])-"its examples",
                     ( dataset(x, rows([N, 0, 0], between(0, 119, N))), run(mixed, [checkpoint(state)]) )-"their data",
                     ( run(lexicon, []), run(mixed, [checkpoint(state)]) )-"started from another model",
                     ( save_model(plain), run(mixed, [checkpoint(plain)]) )-"no checkpoint",
                     run(mixed, [checkpoint('absent/state')])-"can't write"
                   ]))) :-
    in_scratch(( with_tasks(tasks, M, crashing(M, mixed, 3, true)),
                 read_file_to_string(state, Before, [encoding(octet)]),
                 with_tasks(tasks, Other, raises(Other:Goal, [Part])),
                 read_file_to_string(state, After, [encoding(octet)])
               )),
    assertion(\+ After \== Before).

test(a_damaged_checkpoint_is_refused) :-
    in_scratch(( with_tasks(tasks, M, crashing(M, mixed, 3, true)),
                 setup_call_cleanup(open(state, update, Out, [type(binary)]),
                                    ( seek(Out, -100, eof, _), format(Out, 'damage', []) ),
                                    close(Out)),
                 with_tasks(tasks, N, raises(N:run(mixed, [checkpoint(state)]), ["state", "damaged"]))
               )).

test(the_command_keeps_its_files_apart) :-
    in_scratch(( write_file('kb.pl', "t(_)::a."),
                 hunch([train, 'kb.pl', a, true, '--checkpoint', same, '-o', './same'], 2, "", Errors),
                 hunch([train, 'kb.pl', a, true, '--checkpoint', 12, '--checkpoint-every', 0], 0, "", _),
                 hunch([query, 'kb.pl', '-m', 12, 'prob(a, P)'], 0, "P = 1.0\n", "")
               )),
    contains(Errors, ["is the checkpoint"]).

test(a_signal_ends_a_directive, forall(member(Signal-Status, [int-1, term-143]))) :-
    source_path('tests/scale/tasks', Tasks),
    format(string(Text),
           ":- include(~q).
            send(_) :- current_prolog_flag(pid, Pid), process_kill(Pid, ~w).
            ?- run(mixed, [checkpoint(state), monitor(send)]).
            ?- writeln(next).", [Tasks, Signal]),
    in_scratch(( write_file('kb.pl', Text), hunch([train, 'kb.pl'], Status, "", Errors), directory_files('.', Files) )),
    contains(Errors, ["interrupted in epoch 1 of 3"]),
    assertion(msort(Files, ['.', '..', 'kb.pl', state])).

test(older_files_open, forall(member(Name, [version2, version3]))) :-
    format(atom(Relative), 'tests/models/~w.safetensors', [Name]),
    source_path(Relative, File),
    source_path('tests/models/version2.pl', Source),
    read_file_to_string(Source, Text, []),
    with_program(Text, M, ( load_model(File),
                            forall(M:learned(Name, Goal, Found, Expected), ( once(M:Goal), assertion(abs(Found - Expected) < 1.0e-6) ))
                          )).

:- end_tests(checkpoints).

:- begin_tests(devices).

test(the_cpu_is_a_device) :-
    in_scratch(( with_tasks(concepts, M, ( M:run(vem, []), saved(Expected) )),
                 with_tasks(concepts, N, ( N:run(vem, [device(cpu)]), saved(Found) ))
               )),
    assertion(\+ Found \== Expected).

% No machine has so many.
test(a_missing_device_is_an_error) :-
    with_tasks(tasks, M, ( raises(M:run(mixed, [device(cuda:127)]), ["the device cuda:127 is not available"]),
                           raises(M:network(n, lenet(2), [device(cuda:127)]), ["not available"]),
                           raises(M:run(mixed, [device(gpu)]), ["cpu, cuda or cuda:Index"])
                         )).

:- end_tests(devices).
