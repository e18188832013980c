:- module(hunch_html,
          [ page_text/3,                % +Title, :Body, -Page
            page_path/2,                % +File, -Path
            save_page/2,                % +Path, +Page
            section//3,                 % +Id, +Title, :Body
            figures//1,                 % +Figures
            term//1,                    % @Term
            probability//1,             % +Probability
            bar//1,                     % +Share
            picture//1,                 % +Row
            each//2,                    % :Show, +Items
            left_out//2,                % +Count, +Noun
            first_few/4                 % +Count, +List, -Few, -Others
          ]).

/** <module> What the pages have in common

All text goes through library(http/html_write) as strings, which it escapes. The style sheet is the only raw text. The
page's policy names its hash, and allows nothing else but pictures in data URIs.
*/

:- use_module(library(http/html_write)).
:- use_module('../core', [current_program/1, replace_file/2]).
:- use_module(style).
:- use_module(text).
:- autoload('../neural', [row_picture/3]).
:- autoload(library(base64), [base64_encoded/3]).
:- autoload(library(error), [must_be/2]).
:- autoload(library(lists), [append/3]).
:- autoload(library(sha), [sha_hash/3]).

:- html_meta
    page_text(+, html, -),
    section(+, +, html, ?, ?).
:- meta_predicate each(3, +, ?, ?).

%!  page_text(+Title:string, :Body, -Page:string) is det.

page_text(Title, Body, Page) :-
    style_sheet(Style),
    sha_hash(Style, Bytes, [algorithm(sha256)]),
    atom_codes(Digest, Bytes),
    base64_encoded(Digest, Hash, [encoding(iso_latin_1)]),
    format(string(Policy), "default-src 'none'; img-src data:; style-src 'sha256-~w'; base-uri 'none'; form-action 'none'",
           [Hash]),
    once(phrase(html([ \['<!DOCTYPE html>'],
                       html(lang(en),
                            [ head([ meta(charset('utf-8')),
                                     meta(['http-equiv'('Content-Security-Policy'), content(Policy)]),
                                     meta([name(viewport), content('width=device-width, initial-scale=1')]),
                                     meta([name(generator), content(hunch)]),
                                     title(Title),
                                     \['<style>', Style, '</style>']
                                   ]),
                              body(main(Body))
                            ])
                     ]),
                Tokens)),
    with_output_to(string(Page), print_html(Tokens)).

%!  page_path(+File, -Path:atom) is det.
%
%   Raises an error now, before any time goes into the page, if it could not or should not be written.

page_path(File, Path) :-
    must_be(ground, File),
    absolute_file_name(File, Path),
    (   unwritable(Path, Reason)
    ->  format(atom(Message), 'Can''t write ~w: ~w', [File, Reason]),
        throw(error(hunch_error(Message), _))
    ;   true
    ).

unwritable(Path, 'it is a folder') :-
    exists_directory(Path).
unwritable(Path, Reason) :-
    file_directory_name(Path, Folder),
    (   \+ exists_directory(Folder)
    ->  Reason = 'its folder does not exist'
    ;   \+ ( access_file(Folder, write), access_file(Path, write) ),
        Reason = 'permission denied'
    ).
unwritable(Path, 'it is part of the program') :-
    exists_file(Path),
    source_file(Source),
    same_file(Source, Path).

%!  save_page(+Path:atom, +Page:string) is det.

save_page(Path, Page) :-
    replace_file(Path, Page).

%!  section(+Id:atom, +Title:string, :Body)// is det.

section(Id, Title, Body) -->
    html(section(id(Id), [h2(Title), Body])).

%!  figures(+Figures:list(pair))// is det.
%
%   The headline numbers, each as `Name-Text`.

figures(Figures) -->
    html(dl(class(figures), \each(figure, Figures))).

figure(Name-Text) -->
    html(div([dt(Name), dd(Text)])).

%!  term(@Term)// is det.
%!  probability(+Probability:float)// is det.
%!  bar(+Share:float)// is det.

term(Term) -->
    { term_text(Term, Text) },
    html(code(Text)).

probability(Probability) -->
    { format(string(Text), '~3g', [Probability]) },
    html(span(class(number), Text)).

bar(Share) -->
    { format(string(Width), '~1f%', [100 * Share]) },
    html(svg([class(bar), 'aria-hidden'(true)], rect([width(Width), height('100%')], []))).

%!  picture(+Row)// is det.
%
%   Nothing, if the row is no picture.

picture(Row) -->
    (   { current_program(Program), row_picture(Program, Row, picture(Width, Height, Uri)) }
    ->  { term_text(Row, Name),
          ( Height =< 64 -> Grain = coarse ; Grain = fine ),
          ( Width > 3 * Height -> Class = [Grain, wide] ; Class = Grain )
        },
        html(img([class(Class), src(Uri), alt(Name), title(Name), width(Width), height(Height)]))
    ;   []
    ).

%!  each(:Show, +Items:list)// is det.

each(_, []) --> !.
each(Show, [Item|Items]) -->
    call(Show, Item),
    !,
    each(Show, Items).

%!  first_few(+Count:integer, +List:list, -Few:list, -Others:integer) is det.
%!  left_out(+Count:integer, +Noun:atom)// is det.

first_few(Count, List, Few, Others) :-
    length(List, Length),
    Kept is min(Count, Length),
    length(Few, Kept),
    append(Few, _, List),
    Others is Length - Kept.

left_out(0, _) --> !.
left_out(Count, Noun) -->
    { counted(Count, Noun, Text) },
    html(p(class(remark), ["Not shown: ", Text, "."])).
