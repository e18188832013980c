:- use_module(library(process)).
:- use_module(library(http/json)).
:- use_module(support).

coins :-
    write_file('coins.pl', "0.25::heads('é 1'). t(_)::bent.\nquery(heads(_)).\n").

copy_addition :-
    source_path('examples/addition', Folder),
    copy_directory(Folder, '.').

train_arguments([train, 'addition.pl', 'addition(X, Y, S)', 'training_pair(X, Y, S)']).

:- begin_tests(command).

test(run) :-
    in_scratch(( coins,
                 hunch([run, 'coins.pl'], 0, "heads('é 1'): 0.25\n", ""),
                 hunch([run, 'coins.pl', '--json'], 0, Json, "")
               )),
    atom_json_dict(Json, [Answer], []),
    assertion(Answer = _{atom: "heads('é 1')", probability: 0.25}).

test(query) :-
    in_scratch(( coins,
                 hunch([query, 'coins.pl', 'prob(heads(X), P)'], 0, "X = 'é 1', P = 0.25\n", ""),
                 hunch([query, 'coins.pl', 'between(1, inf, X).', '--limit', 2], 0, "X = 1\nX = 2\n", ""),
                 hunch([query, 'coins.pl', 'writeln(noise), X = [1, a]', '--json'], 0, Json, "noise\n"),
                 hunch([query, 'coins.pl', 'heads(_Which), fail'], 1, "", _)
               )),
    atom_json_dict(Json, Answers, []),
    assertion(Answers = [_{'X': [1, "a"]}]).

test(wrong_call, forall(member(Arguments, [[run], [run, a, b], ['--nonsense'], [train, 'a.pl', a], [query, 'a.pl'],
                                           [train, 'a.pl', a, b, '--epochs', many], [explain, 'a.pl'],
                                           [explain, 'a.pl', a, '--json'], [train, 'a.pl', '--report', r]]))) :-
    hunch(Arguments, 2, "", Errors),
    assertion(Errors \== "").

test(errors_give_no_answers) :-
    in_scratch(( write_file('bad.pl', "0.5::a.\nb :- a a.\n?- writeln(answer).\nquery(a).\n"),
                 hunch([run, 'bad.pl'], 1, "", Syntax),
                 hunch(['bad.pl'], 1, "", _),
                 hunch([run, 'absent.pl'], 1, "", Absent),
                 write_file('data.pl', "\n:- dataset(img, idx('gone.gz')).\n"),
                 hunch([query, 'data.pl', true], 1, "", Data)
               )),
    contains(Syntax, ["bad.pl:2", "Syntax error"]),
    contains(Absent, ["absent.pl", "does not exist"]),
    contains(Data, ["data.pl:2", "gone.gz: No such file"]).

test(files_as_windows_saves_them) :-
    in_scratch(( write_file('kb.PL', "\uFEFF% title\r\n\r\n0.5::a.\r\nquery(a).\r\n"),
                 hunch([run, 'kb.PL'], 0, "a: 0.5\n", "")
               )).

test(toplevel) :-
    in_scratch(( coins,
                 process_create(hunch_bin(hunch), ['coins.pl'], [stdin(pipe(In)), stdout(pipe(Out))]),
                 format(In, "once(prob(heads(_), P)).~n", []),
                 close(In),
                 read_string(Out, _, Text),
                 close(Out)
               )),
    contains(Text, ["P = 0.25"]).

test(train_saves_a_model_and_does_not_overwrite_it) :-
    train_arguments(Arguments),
    in_scratch(( copy_addition,
                 hunch(Arguments, 0, "", Progress),
                 hunch([query, 'addition.pl', '-m', 'addition.safetensors',
                        'accuracy(addition(_X, _Y, _S), _S, test_pair(_X, _Y, _S), _A), _A > 0.8'], 0, _, _),
                 hunch(Arguments, 2, "", Refusal),
                 append(Arguments, ['-o', 'no/such/folder'], Unwritable),
                 hunch(Unwritable, 2, "", _)
               )),
    contains(Progress, ["epoch 3/3"]),
    contains(Refusal, ["exists"]).

test(train_runs_the_directives_of_the_file) :-
    in_scratch(( write_file('kb.pl', "t(_)::a. query(a).\n"),
                 hunch([train, 'kb.pl'], 2, "", _),
                 write_file('own.pl', ":- consult(kb).\n?- train(G, member(G, [a, a, a, \\+ a]), []).\n"),
                 hunch([train, 'own.pl'], 0, "", _),
                 hunch([run, 'kb.pl', '--model', 'own.safetensors'], 0, "a: 0.75\n", "")
               )).

test(ctrl_c_keeps_what_was_learned) :-
    train_arguments(Arguments),
    append(Arguments, ['--epochs', 100000, '--learning-rate', 5], Endless),
    in_scratch(( copy_addition,
                 process_create(hunch_bin(hunch), Endless, [stderr(pipe(Err)), process(Process)]),
                 once(( repeat, read_line_to_string(Err, Line), ( Line == end_of_file ; string_concat("epoch 1", Rest, Line), \+ string_concat("/", _, Rest) ) )),
                 process_kill(Process, int),
                 read_string(Err, _, Message),
                 close(Err),
                 process_wait(Process, exit(0)),
                 hunch([query, 'addition.pl', '-m', 'addition.safetensors',
                        'accuracy(addition(_X, _Y, _S), _S, test_pair(_X, _Y, _S), _A), _A > 0.7'], 0, _, _)
               )),
    contains(Message, ["interrupted"]).

test(why_not) :-
    in_scratch(( coins,
                 hunch([query, 'coins.pl', 'why_not(heads(_))'], 0, Text, ""),
                 hunch([query, 'coins.pl', 'why_not(heads(X))', '--json'], 0, Short, ""),
                 hunch([query, 'coins.pl', 'why_not(heads(_), C), D = [change(a, 1, b, 2)]', '--json'], 0, Long, "")
               )),
    contains(Text, ["heads('é 1') would hold after 1 change"]),
    Change = _{from: "\\+heads('é 1')", from_probability: 0.75, to: "heads('é 1')", to_probability: 0.25},
    atom_json_dict(Short, [_{'X': "é 1", changes: [Change]}], []),
    atom_json_dict(Long, [_{'C': [Change], 'D': ["change(a,1,b,2)"]}], []).

test(explain) :-
    in_scratch(( coins,
                 hunch([explain, 'coins.pl', 'writeln(noise), heads(X)'], 0, Page, _),
                 hunch([explain, 'coins.pl', 'heads(X)', '--what-if', 'heads(\'é 1\')', '-o', 'a.html', '--json'], 0, Json, ""),
                 hunch([explain, 'coins.pl', 'heads(none)', '-o', 'a.html'], 1, "", Impossible),
                 read_file_to_string('a.html', Fixed, [encoding(utf8)]),
                 forall(member(File, ['coins.pl', './coins.pl', '.', 'no/folder.html']),
                        hunch([explain, 'coins.pl', bent, '-o', File], 2, "", _)),
                 directory_files('.', Files)
               )),
    assertion(string_concat("<!DOCTYPE html>", _, Page)),
    contains(Page, ["heads('é 1')", "0.25"]),
    contains(Fixed, [">fixed<"]),
    contains(Impossible, ["No world"]),
    atom_json_dict(Json, _{page: "a.html"}, []),
    assertion(msort(Files, ['.', '..', 'a.html', 'coins.pl'])).

test(train_with_a_report) :-
    Train = [train, 'coins.pl', 'G', 'member(G, [bent, bent, \\+ bent])', '--json', '--report'],
    in_scratch(( coins,
                 forall(member(File, ['coins.safetensors', 'coins.pl', 'no/folder.html']),
                        ( append(Train, [File], Wrong), hunch(Wrong, 2, "", _) )),
                 append(Train, ['r.html'], Right),
                 hunch(Right, 0, Json, _),
                 exists_file('coins.safetensors'),
                 read_file_to_string('r.html', Page, [])
               )),
    atom_json_dict(Json, _{model: "coins.safetensors", report: "r.html"}, []),
    contains(Page, ["Of 3 examples, the trained model gives 1 a", "Probability 0.333"]).

test(demo) :-
    source_path('examples/addition/demo.pl', Demo),
    hunch([query, Demo, demo], 0, Output, _),
    contains(Output, ["% of sums", "revised from digit(img(", "@@"]).

:- end_tests(command).
