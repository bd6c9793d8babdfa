// VOLERY_API marks what a shared library exports. All else in it is hidden.
#ifndef VOLERY_EXPORT_H
#define VOLERY_EXPORT_H

#if defined(_WIN32)
#if defined(VOLERY_BUILDING_SHARED)
#define VOLERY_API __declspec(dllexport)
#elif defined(VOLERY_SHARED)
#define VOLERY_API __declspec(dllimport)
#else
#define VOLERY_API
#endif
#elif defined(__GNUC__)
#define VOLERY_API __attribute__((visibility("default")))
#else
#define VOLERY_API
#endif

#endif
