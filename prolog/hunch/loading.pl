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

:- meta_predicate load_strictly(0, -).

:- thread_local load_error/1.           % Text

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
                         set_prolog_flag(warn_override_implicit_import, false)
                       ),
                       ( once(Load), findall(Text, load_error(Text), Errors) ),
                       ( erase(Hook),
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

:- multifile system:term_expansion/2.

system:term_expansion((?- _), []) :-
    load_error(_).
