:- module(hunch_loading,
          [ import_hunch/1,             % +Module
            load_strictly/2,            % :Load, -Errors
            kb_path/2,                  % +File, -Path
            read_goal/4,                % +Module, +Text, -Goal, -Names
            expanded_goal/3,            % +Module, +Goal, -Expanded
            error_text/2                % +Ball, -Text
          ]).

/** <module> Reading knowledge bases and goals, for the command and for a C++ host
*/

:- use_module('../hunch', []).
:- autoload(library(apply), [exclude/3]).
:- autoload(library(memfile), [insert_memory_file/3, new_memory_file/1, open_memory_file/4]).

:- meta_predicate load_strictly(0, -).

:- thread_local
    load_error/1,                       % Text
    is_loading/0.

%!  import_hunch(+Module) is det.

import_hunch(Module) :-
    module_property(hunch, file(Library)),
    file_directory_name(Library, Folder),
    (   user:file_search_path(library, Folder)
    ->  true
    ;   asserta(user:file_search_path(library, Folder))
    ),
    Module:use_module(Library).

%!  kb_path(+File, -Path:atom) is det.

kb_path(File, Path) :-
    absolute_file_name(File, Path, [extensions(['', pl]), access(read)]).

%!  read_goal(+Module, +Text, -Goal, -Names:list) is det.
%
%   Text holds one term, with or without a full stop. Names leaves out the variables that begin with `_`.

read_goal(Module, Text, Goal, Names) :-
    term_string(Goal, Text, [module(Module), variable_names(All), subterm_positions(Position)]),
    (   Goal \== end_of_file,
        arg(2, Position, End),
        sub_string(Text, End, _, 0, After),
        split_string(After, "", " \t\r\n.", [Rest]),
        ( Rest == "" ; string_concat("%", _, Rest) )
    ->  exclude(is_anonymous, All, Names)
    ;   throw(error(bad_clause('expected one goal', Text), _))
    ).

is_anonymous(Name = _) :-
    sub_atom(Name, 0, _, _, '_').

%!  expanded_goal(+Module, +Goal, -Expanded) is det.

expanded_goal(Module, Goal, Expanded) :-
    setup_call_cleanup('$set_source_module'(Old, Module), expand_goal(Goal, Expanded), '$set_source_module'(Old)).

%!  error_text(+Ball, -Text:string) is det.

error_text(Ball, Text) :-
    (   subsumes_term(error(_, _), Ball)
    ->  Message = Ball
    ;   Message = unhandled_exception(Ball)
    ),
    phrase(prolog:translate_message(Message), Lines),
    lines_text(Lines, Text).

lines_text(Lines, Text) :-
    with_output_to(string(Padded), print_message_lines(current_output, '', Lines)),
    split_string(Padded, "", "\n", [Text]).

%!  load_strictly(:Load, -Errors:list(string)) is det.
%
%   Runs Load, which loads files, and gives the errors in them instead of printing them. After the first, `?-`
%   directives are skipped, as they would train or question a broken program. ProbLog programs scatter their clauses
%   and use any name they like, so neither draws a warning.

load_strictly(Load, Errors) :-
    current_prolog_flag(warn_override_implicit_import, Warn),
    setup_call_cleanup(( asserta((user:thread_message_hook(M, K, L) :- hunch_loading:take_message(M, K, L)), Hook),
                         asserta(is_loading, Loading),
                         set_prolog_flag(warn_override_implicit_import, false)
                       ),
                       ( once(Load), findall(Text, load_error(Text), Errors) ),
                       ( erase(Hook),
                         erase(Loading),
                         retractall(load_error(_)),
                         set_prolog_flag(warn_override_implicit_import, Warn)
                       )).

:- public take_message/3.

take_message(Message, Kind, Lines) :-
    (   (   functor(Message, discontiguous, _)
        ;   is_failure(Message),
            load_error(_)                       % a directive that raises an error is also said to fail
        )
    ->  true
    ;   Message = io_warning(Stream, Problem),
        sub_atom(Problem, _, _, _, 'UTF-8'),    % different names would become the same
        stream_property(Stream, file_name(File))
    ->  line_count(Stream, Line),
        format(string(Text), '~w:~w: this is not UTF-8 text; save the file as UTF-8', [File, Line]),
        assertz(load_error(Text))
    ;   ( Kind == error ; Kind == warning, is_failure(Message) )
    ->  (   source_location(File, Line),
            \+ names_its_place(Message)
        ->  Located = ['~w:~w: '-[File, Line]|Lines]
        ;   Located = Lines
        ),
        lines_text(Located, Text),
        assertz(load_error(Text))
    ).

is_failure(goal_failed(directive, _)).
is_failure(init_goal(failed, _, _)).
is_failure(initialization_failure(_, _)).

names_its_place(error(_, Context)) :-
    nonvar(Context),
    ( Context = file(_, _, _, _) ; Context = stream(_, _, _, _) ).

:- multifile prolog:open_source_hook/3, system:term_expansion/2.

% To Prolog a carriage return ends no line, and so no comment. And being told that a file is UTF-8, it would forget what
% the byte order mark has said.
prolog:open_source_hook(Path, In, _) :-
    is_loading,
    open(Path, read, File),
    stream_property(File, encoding(Encoding)),
    (   memberchk(Encoding, [utf16le, utf16be])
    ->  as_usual_text(File, Path, In)
    ;   set_stream(File, encoding(octet)),
        peek_string(File, 4096, Start),
        (   sub_string(Start, _, _, _, "\r"),
            \+ sub_string(Start, _, _, _, "\n")
        ->  set_stream(File, encoding(utf8)),
            as_usual_text(File, Path, In)
        ;   set_stream(File, encoding(Encoding)),
            In = File
        )
    ).

as_usual_text(File, Path, In) :-
    call_cleanup(read_string(File, _, Text), close(File)),
    ( sub_string(Text, _, _, _, "\r\n") -> Break = '' ; Break = '\n' ),
    split_string(Text, "\r", "", Parts),
    atomic_list_concat(Parts, Break, Usual),
    new_memory_file(Memory),
    insert_memory_file(Memory, 0, Usual),
    open_memory_file(Memory, read, In, [free_on_close(true)]),
    set_stream(In, file_name(Path)).

system:term_expansion((?- _), []) :-
    load_error(_).
