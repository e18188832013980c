:- module(hunch_command, []).

/** <module> What the hunch command does, once C++ has read its arguments
*/

:- use_module(loading).
:- use_module(queries).
:- use_module(model, [load_model/1, save_model/1]).
:- use_module(train, [train/3]).
:- use_module(why, [what_if/2]).
:- autoload('explain/html', [page_path/2, save_page/2]).
:- autoload('explain/page', [explanation_page/2]).
:- autoload('explain/report', [train_reporting/4]).
:- autoload('explain/text', [visible_text/2]).
:- autoload('markov/command', [mln_command/2]).
:- autoload(team, [as_team/1]).
:- autoload(library(apply), [maplist/2, maplist/3]).
:- autoload(library(http/json), [json_write_dict/3]).
:- autoload(library(lists), [member/2, select/3]).
:- autoload(library(occurs), [sub_term/2]).
:- autoload(library(solution_sequences), [limit/2]).

:- public main/3.

%!  main(+Command:atom, +Options:list, -Status:integer) is det.
%
%   Options has `Name(Value)` for each argument that was given, with the value as an atom.

main(Command, Options, Status) :-
    set_stream(user_output, encoding(utf8)),
    set_stream(user_error, encoding(utf8)),
    (   ( memberchk(json(_), Options) ; Command == explain )
    ->  set_output(user_error)                  % what goals print must not get into the JSON or the page
    ;   true
    ),
    (   getenv('NO_COLOR', Value),
        Value \== ''
    ->  create_prolog_flag(color_term, false, [type(boolean)])
    ;   true
    ),
    catch(( launch(Command, Options) -> Status = 0 ; Status = 1 ), Ball, report(Ball, Status)).

launch(train, Options) :-
    getenv('OMPI_COMM_WORLD_SIZE', Size),
    Size \== '1',
    !,
    as_team(perform(train, Options)).
launch(Command, Options) :-
    perform(Command, Options).

perform(Command, Options) :-
    prepare(Command, Options),
    load(Options, Module),
    command(Command, Module, Options).

report(usage(Format, Arguments), 2) :-
    !,
    format(string(Text), Format, Arguments),
    print_error(Text).
report(Ball, 1) :-
    error_text(Ball, Text),
    print_error(Text).

print_error(Text) :-
    split_string(Text, "\n", "", Lines),
    maplist(visible_line, Lines, Visible),
    atomic_list_concat(Visible, '\n', Message),
    print_message(error, format('~w', [Message])).

visible_line(Line, Visible) :-
    split_string(Line, "\t", "", Parts),
    maplist(visible_text, Parts, Texts),
    atomic_list_concat(Texts, '\t', Visible).

% Finds what would stop the model from being saved before any time goes into training it.
prepare(train, Options) :-
    !,
    output_file(Options, File),
    (   nb_current(hunch_follower, true)
    ->  true
    ;   \+ access_file(File, write)
    ->  throw(usage('Can''t write ~w', [File]))
    ;   exists_directory(File)
    ->  throw(usage('~w is a folder', [File]))
    ;   memberchk(kb(Source), Options),
        same_file(Source, File)
    ->  throw(usage('~w is the knowledge base', [File]))
    ;   memberchk(checkpoint(Checkpoint), Options),
        absolute_file_name(Checkpoint, Kept),
        absolute_file_name(File, Saved),
        same_file(Kept, Saved)
    ->  throw(usage('~w is the checkpoint. Save the model to another file with --output.', [File]))
    ;   exists_file(File),
        \+ memberchk(output(_), Options),
        \+ memberchk(model(_), Options)
    ->  throw(usage('~w exists. Train it further with --model, or replace it with --output.', [File]))
    ;   memberchk(report(Report), Options)
    ->  check_page(Report, [output(File)|Options])
    ;   true
    ).
prepare(explain, Options) :-
    !,
    (   select(output(File), Options, Others)
    ->  check_page(File, Others)
    ;   stream_property(user_output, tty(true))
    ->  throw(usage('The page is HTML. Name a file with --output, or redirect it.', []))
    ;   true
    ).
prepare(_, _).

check_page(File, Options) :-
    catch(page_path(File, Path), error(hunch_error(Message), _), throw(usage('~w', [Message]))),
    (   member(Option-Role, [kb(Other)-'knowledge base', model(Other)-model, output(Other)-model,
                             checkpoint(Other)-checkpoint]),
        memberchk(Option, Options),
        absolute_file_name(Other, Taken),
        same_file(Taken, Path)
    ->  throw(usage('~w is the ~w', [File, Role]))
    ;   true
    ).

output_file(Options, File) :-
    (   ( memberchk(output(File), Options) ; memberchk(model(File), Options) )
    ->  true
    ;   memberchk(kb(Source), Options),
        file_name_extension(Base, _, Source),
        file_name_extension(Base, safetensors, File)
    ).

load(Options, Module) :-
    import_hunch(user),
    (   memberchk(kb(File), Options)
    ->  kb_path(File, Path),
        (   memberchk(model(Model), Options)
        ->  absolute_file_name(Model, ModelPath),
            nb_setval(hunch_model_file, ModelPath)
        ;   true
        ),
        load_strictly(load_files(user:Path, [encoding(utf8)]), Errors),
        forall(member(Error, Errors), print_error(Error)),
        (   length(Errors, Count),
            Count > 0
        ->  throw(error(load_errors(File, Count), _))
        ;   load_pending_model
        ),
        ( source_file_property(Path, module(Own)) -> Module = Own ; Module = user )
    ;   Module = user
    ).

:- public load_pending_model/0.

load_pending_model :-
    (   nb_current(hunch_model_file, File)
    ->  nb_delete(hunch_model_file),
        load_model(File)
    ;   true
    ).

:- multifile system:term_expansion/2.

% The file's own `?-` goals must already see the model.
system:term_expansion((?- Goal), (?- hunch_command:load_pending_model, Goal)) :-
    nb_current(hunch_model_file, _).

command(toplevel, _, _).
command(mln, _, Options) :-
    member(command(Action), Options),
    Action \== mln,
    mln_command(Action, Options).
command(run, Module, Options) :-
    query_results(Module, Results),
    (   memberchk(json(_), Options)
    ->  findall(_{atom: Text, probability: P}, ( member(Atom-P, Results), term_text(Module, Atom, Text) ), Objects),
        print_json(Objects)
    ;   set_stream(user_output, buffer(full)),
        forall(member(Atom-P, Results), ( term_text(Module, Atom, Text), format('~s: ~10g~n', [Text, P]) )),
        flush_output(user_output)
    ),
    (   Results == [],
        \+ current_predicate(_, Module:query(_))
    ->  print_message(warning, format('The knowledge base has no query/1', []))
    ;   true
    ).
command(query, Module, Options) :-
    memberchk(goal(Text), Options),
    parse(Module, Text, Goal, Shown),
    (   memberchk(json(_), Options)
    ->  for_json(Module, Goal, Shown, Asked, Bindings),
        findall(Object, ( solution(Module:Asked, Options), answer_object(Module, Asked, Bindings, Object) ), Objects),
        print_json(Objects),
        Objects \== []
    ;   findall(x, ( solution(Module:Goal, Options), print_answer(Module, Shown) ), [_|_])
    ->  true
    ;   format(user_error, 'false~n', []),
        fail
    ).
command(explain, Module, Options) :-
    memberchk(goal(Text), Options),
    parse(Module, Text, Goal, _),
    (   memberchk(what_if(FixedText), Options)
    ->  read_goal(Module, FixedText, Fixed, _),
        what_if(Fixed, explanation_page(Module:Goal, Page))
    ;   explanation_page(Module:Goal, Page)
    ),
    (   memberchk(output(File), Options)
    ->  page_path(File, Path),
        save_page(Path, Page),
        say_saved([page-File], Options)
    ;   writeln(user_output, Page)
    ).
command(train, Module, Options) :-
    output_file(Options, File),
    (   memberchk(goal(GoalText), Options)
    ->  memberchk(examples(ExamplesText), Options),
        parse(Module, GoalText, Goal, GoalNames),
        parse(Module, ExamplesText, Examples, ExampleNames),
        maplist(share_variable(ExampleNames), GoalNames),
        findall(Setting, training_option(Options, Setting), Settings),
        (   memberchk(report(Report), Options)
        ->  train_reporting(Module:Goal, Module:Examples, [report(Report)|Settings], save_model(File))
        ;   train(Module:Goal, Module:Examples, Settings),
            save_model(File)
        )
    ;   get_flag(hunch_trainings, 0)
    ->  throw(usage('Give a goal and its examples, or put a ?- train(...) directive in the knowledge base', []))
    ;   save_model(File)
    ),
    findall(report-Page, ( memberchk(report(Page), Options), exists_file(Page) ), Reports),
    say_saved([model-File|Reports], Options).

say_saved(Files, Options) :-
    (   memberchk(json(_), Options)
    ->  findall(Key-Name, ( member(Key-File, Files), atom_string(File, Name) ), Pairs),
        dict_pairs(Object, _, Pairs),
        print_json(Object)
    ;   forall(member(_-File, Files), ( visible_text(File, Name), format(user_error, 'Saved ~s~n', [Name]) ))
    ).

solution(Goal, Options) :-
    (   memberchk(limit(Text), Options)
    ->  atom_number(Text, Limit),
        limit(Limit, Goal)
    ;   call(Goal)
    ).

parse(Module, Text, Goal, Names) :-
    read_goal(Module, Text, Term, Names),
    expanded_goal(Module, Term, Goal).

share_variable(Others, Name = Variable) :-
    ignore(memberchk(Name = Variable, Others)).

training_option(Options, Setting) :-
    member(Option, Options),
    Option =.. [Name, Text],
    (   memberchk(Name, [epochs, batch, seed, learning_rate, threads, checkpoint_every])
    ->  ( atom_number(Text, Value) -> true ; Value = Text )
    ;   memberchk(Name, [method, device, checkpoint]),
        Value = Text
    ),
    Setting =.. [Name, Value].

term_text(Module, Term, Text) :-
    copy_term_nat(Term, Copy),
    numbervars(Copy, 0, _, [singletons(true)]),
    format(string(Text), '~W', [Copy, [quoted(true), numbervars(true), module(Module)]]).

print_answer(_, []) :-
    !,
    writeln(true).
print_answer(Module, Bindings) :-
    copy_term(Bindings, Copy, Constraints),
    numbervars(Copy-Constraints, 0, _, [singletons(true)]),
    Options = [quoted(true), numbervars(true), module(Module), priority(699)],
    findall(Text,
            (   member(Name = Value, Copy),
                format(string(Text), '~w = ~W', [Name, Value, Options])
            ;   member(Constraint, Constraints),
                term_text(Module, Constraint, Text)
            ),
            Texts),
    atomic_list_concat(Texts, ', ', Line),
    writeln(Line).

% why_not/1 only prints, so JSON gets its changes under a key that no variable can have.
for_json(Module, Goal, Shown, Asked, Bindings) :-
    (   subsumes_term(why_not(_), Goal),
        predicate_property(Module:Goal, imported_from(hunch_why))
    ->  Goal = why_not(Inner),
        Asked = hunch_why:why_not(Module:Inner, Changes),
        Bindings = [changes = Changes|Shown]
    ;   Asked-Bindings = Goal-Shown
    ).

answer_object(Module, Goal, Bindings, Object) :-
    findall(Name-Json,
            ( member(Name = Value, Bindings),
              ( changes_json(Module, Goal, Value, Json) -> true ; json_value(Module, Value, Json) )
            ),
            Pairs),
    dict_pairs(Object, _, Pairs).

changes_json(Module, Goal, Value, Objects) :-
    subsumes_term([change(_, _, _, _)|_], Value),
    acyclic_term(Goal),
    sub_term(Call, Goal),
    subsumes_term(why_not(_, _), Call),
    arg(2, Call, Changes),
    Changes == Value,
    maplist(change_json(Module), Changes, Objects).

change_json(Module, change(Prediction, Confidence, Outcome, Probability),
            _{from: From, from_probability: Confidence, to: To, to_probability: Probability}) :-
    maplist(term_text(Module), [Prediction, Outcome], [From, To]).

json_value(Module, Value, Json) :-
    (   ( integer(Value) ; float(Value), float_class(Value, Class), \+ memberchk(Class, [nan, infinite]) )
    ->  Json = Value
    ;   is_list(Value)
    ->  maplist(json_value(Module), Value, Json)
    ;   ( atom(Value) ; string(Value) )
    ->  atom_string(Value, Json)
    ;   term_text(Module, Value, Json)
    ).

print_json(Value) :-
    json_write_dict(user_output, Value, [width(0)]),
    nl(user_output).
