/* Runs the snippets of README.md and docs/, and follows their links

Each page gets a scratch folder with a link to `examples` and a copy of `tests/manual/PAGE`, whose `setup.sh` makes the
files that the page takes for granted, and may put programs in `bin`. Then:

  - each line of a `sh` block runs, and must succeed;
  - a `text` block is a transcript: its `$` command and its `?-` goals run, and must print its other lines;
  - the `prolog` blocks load as one file after the fixture's `given.pl`, and their `?-` goals must succeed.

The C++ blocks are part of the host's tests. All else must be in `tests/manual/not_run.pl`.
*/

:- use_module(library(dcg/basics)).
:- use_module(support).
:- use_module('../manual/markdown').
:- use_module('../manual/not_run').

run_page(Name, Path) :-
    copy_fixture(Name),
    forall(( block(Path, Language, _, Lines), \+ block_listed(Name, Language, Lines) ), run_block(Language, Name, Lines)),
    (   block(Path, prolog, _, Lines),
        \+ block_listed(Name, prolog, Lines)
    ->  write_program(Name, Path),
        shell_output('hunch query page.pl true', _)
    ;   true
    ).

copy_fixture(Name) :-
    source_path(examples, Examples),
    link_file(Examples, examples, symbolic),
    atom_concat('tests/manual/', Name, Relative),
    source_path(Relative, Fixture),
    ( exists_directory(Fixture) -> copy_directory(Fixture, '.') ; true ),
    ( exists_file('given.pl') -> true ; write_file('given.pl', '') ),
    (   exists_file('setup.sh')
    ->  source_path(tests, Tests),
        link_file(Tests, tests, symbolic),
        shell_output('bash -eu setup.sh', _)
    ;   true
    ).

listed(Name, Line) :-
    not_run(Name, Start, _),
    string_concat(Start, _, Line),
    !.

block_listed(Name, Language, [First|_]) :-
    Language \== sh,
    listed(Name, First).

run_block(sh, Name, Lines) =>
    forall(( member(Line, Lines), \+ listed(Name, Line) ), shell_output(Line, _)).
run_block(text, _, Lines), transcript(Lines, Command, Goals, Shown) =>
    transcript_output(Command, Goals, Output),
    split_string(Output, "\n", "", Printed),
    maplist(outline, Printed, Outlines),
    forall(( member(Line, Shown), outline(Line, Start) ),
           (   member(Outline, Outlines),
               string_concat(Start, _, Outline)
           ->  true
           ;   complain('The manual shows~n~s~nbut hunch prints~n~s', [Line, Output])
           )).
run_block(Language, _, _), memberchk(Language, [prolog, cpp]) =>
    true.
run_block(_, _, [First|_]) =>
    complain('Nothing runs the block that begins~n~s~nand not_run.pl gives no reason', [First]).

% Without a command, the goals are asked of the fixture.
transcript(Lines, Command, Goals, Shown) :-
    partition([Line]>>string_concat("?- ", _, Line), Lines, Goals, Others),
    (   Others = [First|Shown],
        string_concat("$ ", Command, First)
    ->  true
    ;   Goals \== [],
        Command-Shown = "hunch given.pl"-Others
    ).

transcript_output(Command, [], Output) =>
    shell_output(Command, Output).
transcript_output(Command, Goals, Output) =>
    split_string(Command, " ", "", Words),
    once(append(_, ["hunch", File], Words)),
    source_path('tests/manual/toplevel.pl', Toplevel),
    with_output_to(string(Program),
                   ( format(':- use_module(~q).~n:- consult(~q).~n', [Toplevel, File]),
                     forall(member(Goal, Goals), format('?- ask(~q).~n', [Goal]))
                   )),
    write_file('transcript.pl', Program),
    shell_output('hunch query transcript.pl true', Output).

% What stays the same on every machine: no spaces, no branches of a tree, and no numbers other than those of source lines.
outline(Line, Outline) :-
    string_codes(Line, Codes),
    once(phrase(outline(Kept), Codes)),
    string_codes(Outline, Kept).

outline(Kept) --> ( " " ; "|" ; "`" ), outline(Kept).
outline([0':|Kept]) --> ":", digits(Digits), outline(Rest), { append(Digits, Rest, Kept) }.
outline([0'#|Kept]) --> number(_), outline(Kept).
outline([Code|Kept]) --> [Code], outline(Kept).
outline([]) --> [].

% Each line keeps its number, so that an error points into the page. Singletons are the answers of `?-` goals.
write_program(Name, Path) :-
    with_output_to(string(Program),
                   ( write(':- consult(given). :- style_check(-singleton).'),
                     forall(( block(Path, prolog, First, Lines), \+ block_listed(Name, prolog, Lines) ),
                            ( line_count(current_output, Now),
                              forall(between(Now, First, Line), ( Line < First -> nl ; true )),
                              maplist(writeln, Lines)
                            ))
                   )),
    write_file('page.pl', Program).

shell_output(Command, Output) :-
    absolute_file_name(hunch_bin(.), Programs, [file_type(directory)]),
    format(atom(Script), 'PATH=$PWD/bin:$1:$PATH; exec 2>&1; ./run() { "$@"; }; ~w', [Command]),
    process_create(path(bash), ['-c', Script, bash, Programs],
                   [stdin(null), stdout(pipe(Out)), environment(['OMP_NUM_THREADS'=1]), process(Process)]),
    set_stream(Out, encoding(utf8)),
    call_cleanup(read_string(Out, _, Output), close(Out)),
    process_wait(Process, Exit),
    (   Exit == exit(0),
        \+ sub_string(Output, _, _, _, "Warning:")
    ->  true
    ;   complain('~w~nends with ~w:~n~s', [Command, Exit, Output])
    ).

complain(Format, Arguments) :-
    format(string(Text), Format, Arguments),
    throw(error(hunch_error(Text), _)).

resolves(Page, Target) :-
    atomic_list_concat([File|Anchors], '#', Target),
    ( File == '' -> Path = Page ; absolute_file_name(File, Path, [relative_to(Page)]) ),
    access_file(Path, exist),
    forall(member(Anchor, Anchors), anchor(Path, Anchor)).

:- begin_tests(manual).

test(snippets, forall(page(Name, _))) :-
    once(page(Name, Path)),
    in_scratch(run_page(Name, Path)).

test(all_that_is_listed_is_in_the_manual, all(Name-Start == [])) :-
    not_run(Name, Start, _),
    \+ ( page(Name, Path), block(Path, _, _, Lines), member(Line, Lines), string_concat(Start, _, Line) ).

test(links, all(Name-Target == [])) :-
    page(Name, Path),
    link(Path, Target),
    \+ uri_is_global(Target),
    \+ resolves(Path, Target).

test(the_readme_links_every_page, all(Name == [])) :-
    page(readme, Readme),
    page(Name, _),
    Name \== readme,
    format(atom(Target), 'docs/~w.md', [Name]),
    \+ link(Readme, Target).

test(a_wrong_page_fails, forall(member(Text-Complaint,
                                       [ "```ruby\nputs 1\n```"-"Nothing runs",
                                         "```text\nsome output\n```"-"Nothing runs",
                                         "```sh\nhunch run missing.pl\n```"-"ends with",
                                         "# Page\n```prolog\n0.5::a.\n?- prob(a, 0.4).\n```"-"page.pl:4",
                                         "```text\n?- X = a.\nX = b.\n```"-"The manual shows"
                                       ]))) :-
    in_scratch(( write_file('wrong.md', Text), raises(run_page(wrong, 'wrong.md'), [Complaint]) )).

test(a_wrong_link_fails, forall(member(Target, ['missing.md', '#missing', 'docs/data.md#missing']))) :-
    once(page(readme, Readme)),
    \+ resolves(Readme, Target).

:- end_tests(manual).
