:- use_module(library(process)).
:- use_module('../prolog/support').

% Trains a knowledge base that includes one of this folder's and goes on with Text.
train_on(Ranks, File, Text, Arguments, Status, Output, Errors) :-
    atom_concat('tests/scale/', File, Relative),
    source_path(Relative, Path),
    format(string(Program), ":- include(~q).~nrank(R) :- getenv('OMPI_COMM_WORLD_RANK', R).~n~s~n", [Path, Text]),
    write_file('kb.pl', Program),
    source_path('tests/support/mpirun.sh', Launcher),
    absolute_file_name(hunch_bin(hunch), Hunch),
    setup_call_cleanup(( open(out, write, Out), open(err, write, Err) ),
                       ( process_create(Launcher, [Ranks, Hunch, train, 'kb.pl', '-o', model|Arguments],
                                        [stdin(null), stdout(stream(Out)), stderr(stream(Err)), process(Process)]),
                         process_wait(Process, Exit)
                       ),
                       ( close(Out), close(Err) )),
    read_file_to_string(out, Output, []),
    read_file_to_string(err, Errors, []),
    assertion(Exit-Errors = exit(Status)-_).

numbers(Text, Numbers) :-
    split_string(Text, "\n", "", Lines),
    convlist([Line, Number]>>number_string(Number, Line), Lines, Numbers).

once_in(Text, Part) :-
    aggregate_all(count, sub_string(Text, _, _, _, Part), Count),
    assertion(Count-Text = 1-_).

:- begin_tests(ranks).

% The batches of 7 don't divide evenly, and the last of an epoch has fewer examples than there are ranks.
test(ranks_match_one_process, forall(member(File-Ranks, [tasks-2, concepts-3]))) :-
    in_scratch(( train_on(1, File, "?- run_shared.", [], 0, Alone, _),
                 train_on(Ranks, File, "?- run_shared.", [], 0, Shared, Errors)
               )),
    maplist(numbers, [Alone, Shared], [Expected, Found]),
    assertion(Expected = [_, _, _|_]),
    assertion(maplist([A, B]>>(abs(A - B) < 1.0e-4), Found, Expected)),
    assertion(Errors == "Saved model\n").

test(one_report_and_a_word_about_noise) :-
    in_scratch(( train_on(2, tasks, "", ['dropped(X, C)', 'row(0, 63, X, C)', '--report', 'report.html', '--json'], 0, Json, Errors),
                 exists_file('report.html')
               )),
    once_in(Json, "report.html"),
    once_in(Errors, "draws its own dropout").

test(an_error_anywhere_ends_all,
     forall(member(Text-Part,
                   [ "?- run(batch_norm, [])."-"its batch normalisation would see only a part",
                     "?- ( rank('1') -> run(mixed, [batch(none)]) ; run(mixed, []) )."-"MPI rank 1 has failed: Type error",
                     "?- rank(R), atom_number(R, N), train(kind(X, C), row(N, 63, X, C), [])."-"different examples"
                   ]))) :-
    in_scratch(( train_on(2, tasks, Text, [], 1, "", Errors), \+ exists_file(model) )),
    once_in(Errors, Part).

test(ctrl_c_on_one_rank_ends_all) :-
    Text = "stop :- flag(calls, N, N + 1), N =:= 2, rank('1'), current_prolog_flag(pid, Pid), process_kill(Pid, int).
            ?- run(mixed, [epochs(100), validation(kind(X, C), C, ( ignore(stop), row(0, 5, X, C) ))]).",
    in_scratch(( train_on(2, tasks, Text, [], 0, "", Errors), exists_file(model) )),
    once_in(Errors, "Training was interrupted").

:- end_tests(ranks).
